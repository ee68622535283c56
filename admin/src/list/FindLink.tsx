import { LinkButton } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { FEEDS_PATH } from '../strapi/paths';
import { useText } from '../text';

export default function FindLink(): ReactElement {
  const t = useText();
  return (
    <LinkButton tag={Link} to={`${FEEDS_PATH}?tab=videos`} variant="tertiary">
      {t('find.open')}
    </LinkButton>
  );
}
