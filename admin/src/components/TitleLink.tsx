import { Link } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router-dom';

import { useText } from '../text';

export function TitleLink({ to, title }: { to: string; title: string | null }): ReactElement {
  const t = useText();
  return (
    <Link tag={RouterLink} to={to} style={{ whiteSpace: 'normal', overflowWrap: 'anywhere' }}>
      {title || t('common.untitled')}
    </Link>
  );
}
