import { Badge, type BadgeProps } from '@strapi/design-system';
import type { ReactElement } from 'react';

import type { Listing, SourceProblem } from '../../../server/src/shared';
import { useText, type Translate } from '../text';

const COLOURS = {
  draft: 'secondary',
  listed: 'success',
  scheduled: 'alternative',
  expired: 'warning',
  leftOut: 'danger',
} satisfies Record<Listing['state'], BadgeProps['variant']>;

export function explain(t: Translate, listing: Listing): string {
  if (listing.state === 'leftOut') {
    return t(`state.${listing.reason}`, { problems: listing.problems.map(t.labelled).join(' ') });
  }
  if (listing.state === 'listed' && listing.until) {
    return t('state.listed.until', { date: t.date(listing.until) });
  }
  return t(`state.${listing.state}.why`, {
    date: 'date' in listing ? t.date(listing.date) : undefined,
  });
}

export const explainUnmade = (t: Translate, { error, problems }: SourceProblem): string =>
  error ? t('sync.threw', { error }) : problems.map(t.labelled).join(' ');

export function StateBadge({ listing }: { listing: Listing }): ReactElement {
  const t = useText();
  const colour = COLOURS[listing.state];
  return (
    <Badge
      backgroundColor={`${colour}100`}
      textColor={`${colour}700`}
      title={explain(t, listing)}
      shrink={0}
    >
      {t(`state.${listing.state}`)}
    </Badge>
  );
}
