import { randomInt } from 'node:crypto';

import { sitemapUrl, sitemapVideo } from '../formats/sitemap';
import { ANY_BASES, checkVideo, EARLIEST_DATE, pathOf, readField, toTime } from '../shared';
import type { Bases, Field, Unchecked } from '../shared';
import { hashToBits, hashToText } from '../util/hash';
import type { Derived, Row } from './columns';
import { facetsOfVideo, facetToken } from './facets';
import { guidOf } from './table';

export const PAGE_HASH_BITS = 30;
export const NEVER = Number.MAX_SAFE_INTEGER;
export const FEED_ORDER_LENGTH = 20;

export const newStamp = (): number => randomInt(2 ** 31);

/** Takes a URL or a path. No setting changes the result. */
export function pageHashOf(loc: unknown): number | undefined {
  const page = readField('loc', loc, ANY_BASES);
  return typeof page === 'string' ? hashToBits(pathOf(page), PAGE_HASH_BITS) : undefined;
}

/** Page and file (else player), for drafts too. With neither file nor player, the title stands in. */
export function pageAndMediaOf(input: Unchecked, bases: Bases): string {
  const read = (field: Field): string => {
    const value = readField(field, input[field], bases);
    return typeof value === 'object' ? String(input[field]).trim() : String(value ?? '');
  };
  return `${read('loc')} ${read('contentLoc') || read('playerLoc') || read('title')}`;
}

export const hashOfKey = (key: string): number => hashToBits(key, 31);

const UNLISTED = {
  pageHash: null,
  listedFrom: null,
  listedUntil: null,
  feedOrder: null,
  sitemapBytes: null,
  facets: null,
  leftOut: null,
};

type Derivable = Unchecked & Pick<Row, 'documentId' | 'locale' | 'publishedAt'>;

export function derive(row: Derivable, bases: Bases): Derived {
  const keyHash = hashOfKey(pageAndMediaOf(row, bases));
  if (!row.publishedAt) return { keyHash, ...UNLISTED };

  const { valid, video } = checkVideo(row, bases);
  const date = video.publicationDate ?? (toTime(row.publishedAt) || 0);
  const order = Math.max(0, date - EARLIEST_DATE)
    .toString(36)
    .padStart(10, '0');
  return {
    keyHash,
    pageHash: pageHashOf(row.loc) ?? hashToBits(guidOf(row), PAGE_HASH_BITS),
    // Only a date still to come holds the video back, so a slower clock elsewhere hides nothing.
    listedFrom: video.publicationDate !== undefined && date > Date.now() ? date : 0,
    listedUntil: video.expirationDate ?? NEVER,
    feedOrder: order + hashToText(guidOf(row), FEED_ORDER_LENGTH - order.length),
    sitemapBytes: valid ? Buffer.byteLength(sitemapUrl(video.loc, sitemapVideo(video))) : 0,
    facets: valid ? facetsOfVideo(video, row.locale).map(facetToken).join('') : '',
    leftOut: valid ? null : 'invalid',
  };
}
