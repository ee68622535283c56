import { IconButton } from '@strapi/design-system';
import { Duplicate } from '@strapi/icons';
import { useClipboard, useNotification } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';

import { useText } from '../text';

export function CopyButton({ what, text }: { what: string; text: string }): ReactElement {
  const t = useText();
  const { copy } = useClipboard();
  const { toggleNotification } = useNotification();
  async function onClick(): Promise<void> {
    if (await copy(text)) toggleNotification({ type: 'success', message: t('common.copied') });
  }
  return (
    <IconButton type="button" label={t('common.copy', { what })} onClick={onClick}>
      <Duplicate />
    </IconButton>
  );
}
