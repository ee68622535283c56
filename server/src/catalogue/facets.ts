import { hostOf, type FeedFilter, type Video } from '../shared';
import { hashToText } from '../util/hash';

/*
 * A row's facets and a feed's filter are lists of `kind:value`. The row stores them hashed, in one
 * indexed column: 36 at most, of 7 characters each, which a string column holds.
 */

function facets(values: Record<string, (string | null | undefined)[]>): string[] {
  return Object.entries(values).flatMap(([kind, names]) =>
    names.flatMap((name) => (name ? `${kind}:${name.trim().toLowerCase()}` : []))
  );
}

export const facetsOfVideo = (video: Video, locale: string | null | undefined): string[] =>
  facets({
    locale: [locale],
    host: [hostOf(video.loc)],
    category: [video.category],
    tag: video.tags ?? [],
    has: [video.contentLoc && 'file'],
  });

/** A video needs one facet of each group. */
export const facetsOfFilter = (filter: FeedFilter): string[][] =>
  Object.entries({
    locale: filter.locale,
    host: filter.host && hostOf(`https://${filter.host}`),
    category: filter.category,
    tag: filter.tag,
    has: filter.requireFile ? 'file' : undefined,
  }).flatMap(([kind, names]) => (names ? [facets({ [kind]: [names].flat() })] : []));

export const facetToken = (facet: string): string => `.${hashToText(facet, 6)}`;
