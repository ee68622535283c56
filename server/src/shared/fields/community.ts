import {
  childOf,
  LIMITS,
  parseDecimal,
  parseWhole,
  readWhole,
  toNumber,
  Violation,
} from '../video';
import type { Element } from '../video';
import { noteDecimalComma, sitemapTag } from './kinds';
import type { FeedItem, FieldSpec } from './spec';

const limit = LIMITS.rating;

const inCommunity = ({ all }: FeedItem, name: string): Element['attributes'] =>
  childOf(all('media:community')[0], name)?.attributes ?? {};

export const starsOf = (item: FeedItem): Element['attributes'] =>
  inCommunity(item, 'media:starRating');

export const rating: FieldSpec<number> = {
  input: 'rating',
  label: 'Rating',
  hint: 'From 0 to 5.',
  rule(value) {
    const stars = toNumber(value);
    return stars >= 0 && stars <= limit ? stars : new Violation('notRating', { limit });
  },
  // Too small for thousands, so any mark is a decimal one.
  fromText: (text) => parseDecimal(text.replace(',', '.')),
  mend(given, mending) {
    const { bestRating = limit, note } = mending;
    noteDecimalComma(mending);
    if (bestRating === limit) return given;
    const stars = Math.round((Number(given) / bestRating) * limit * 100) / 100;
    note(`${given} out of ${bestRating} became ${stars} out of ${limit}.`);
    return stars;
  },
  sitemap: sitemapTag('video:rating'),
  mrss: {
    read: (item) => (starsOf(item).count === '0' ? undefined : starsOf(item).average),
    community: (average, xml) =>
      xml.element('media:starRating', '', { average, min: 0, max: limit }),
  },
  jsonLd: null,
};

export const viewCount: FieldSpec<number> = {
  input: 'count',
  label: 'View count',
  headers: ['views', 'plays'],
  rule: readWhole(0, Number.MAX_SAFE_INTEGER),
  fromText: parseWhole,
  sitemap: sitemapTag('video:view_count'),
  mrss: {
    read: (item) => inCommunity(item, 'media:statistics').views,
    community: (views, xml) => xml.element('media:statistics', '', { views }),
  },
  jsonLd: (userInteractionCount) => ({
    interactionStatistic: {
      '@type': 'InteractionCounter',
      interactionType: { '@type': 'WatchAction' },
      userInteractionCount,
    },
  }),
};
