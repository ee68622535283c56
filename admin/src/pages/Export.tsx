import { Button } from '@strapi/design-system';
import { Download } from '@strapi/icons';
import type { ReactElement } from 'react';

import { useDownload } from '../strapi/requests';
import { useText } from '../text';
import { Section } from './Section';

export function Export(): ReactElement {
  const t = useText();
  const [download, isLoading] = useDownload('/export', t('common.downloadError'));
  const name = (): string => `videos-${new Date().toISOString().slice(0, 10)}.csv`;
  const button = (
    <Button
      variant="secondary"
      startIcon={<Download />}
      loading={isLoading}
      onClick={() => download({}, name())}
    >
      {t('export.start')}
    </Button>
  );
  return <Section title={t('export.title')} about={t('export.about')} action={button} />;
}
