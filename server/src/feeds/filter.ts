import { isShownIn } from '../catalogue/audience';
import type { Row } from '../catalogue/columns';
import { facetsOfFilter, facetsOfVideo } from '../catalogue/facets';
import type { Terms } from '../settings';
import { asDownload, checkVideo, hasWholeFile, type FeedFilter, type Video } from '../shared';

const FILTERS: (keyof FeedFilter)[] = [
  'locale',
  'host',
  'category',
  'tag',
  'requireFile',
  'country',
  'download',
];

/** The keys of a feed's settings that choose its videos. */
export const filterOf = (feed: FeedFilter): FeedFilter =>
  Object.fromEntries(FILTERS.filter((name) => feed[name]).map((name) => [name, feed[name]]));

const groupsOf = new WeakMap<FeedFilter, string[][]>();

function passes(filter: FeedFilter, video: Video, locale: string | null): boolean {
  if (filter.country && !isShownIn(filter.country, video.restriction)) return false;
  if (filter.download && !hasWholeFile(video)) return false;
  const groups = groupsOf.get(filter) ?? facetsOfFilter(filter);
  groupsOf.set(filter, groups);
  const facets = groups.length ? facetsOfVideo(video, locale) : [];
  return groups.every((group) => group.some((facet) => facets.includes(facet)));
}

export const failedFilter = (
  filter: FeedFilter,
  video: Video,
  locale: string | null
): keyof FeedFilter | undefined =>
  FILTERS.find((name) => !passes({ [name]: filter[name] }, video, locale));

/** A row as a feed on these terms gives it, dates aside. Undefined where it is not in that feed. */
export function videoUnder({ filter, bases }: Terms, row: Row): Video | undefined {
  const { valid, video } = checkVideo(row, bases);
  if (!valid || !row.publishedAt || !passes(filter, video, row.locale)) return undefined;
  return filter.download ? asDownload(video) : video;
}
