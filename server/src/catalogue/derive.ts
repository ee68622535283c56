import { randomInt } from 'node:crypto';

import { sitemapUrl, sitemapVideo } from '../formats/sitemap';
import { ANY_BASES, checkVideo, pathOf, readField, toTime } from '../shared';
import type { Unchecked, Video } from '../shared';
import { hashToBits } from '../util/hash';
import type { Derived, Row } from './columns';
import { facetsOfVideo, facetToken } from './facets';
import { keyHashOf } from './keys';
import { markOf } from './marks';
import { deriveModified, type Earlier } from './modified';
import { toOrder } from './order';
import { guidOf } from './table';

/** Raise this when `derive` changes, and say in upkeep/migrate.ts which rows that affects. */
export const STORED_FORMAT = 2;

export const PAGE_HASH_BITS = 30;
export const NEVER = Number.MAX_SAFE_INTEGER;

export const newStamp = (): number => randomInt(2 ** 31);

/** Takes a URL or a path. No setting changes the result. */
export function pageHashOf(loc: unknown): number | undefined {
  const page = readField('loc', loc, ANY_BASES);
  return typeof page === 'string' ? hashToBits(pathOf(page), PAGE_HASH_BITS) : undefined;
}

const UNLISTED = {
  pageHash: null,
  listedFrom: null,
  listedUntil: null,
  feedOrder: null,
  itemHashes: null,
  modifiedOrder: null,
  downloadOrder: null,
  sitemapBytes: null,
  facets: null,
  leftOut: null,
};

type Derivable = Unchecked & Partial<Derived> & Pick<Row, 'documentId' | 'locale' | 'publishedAt'>;

/** Paths are read as if on `ANY_SITE`. The real settings apply as a feed is read. */
export function derive(row: Derivable, earlier?: Earlier): Derived {
  const keyHash = keyHashOf(row);
  if (!row.publishedAt) return { storedFormat: STORED_FORMAT, keyHash, ...UNLISTED };

  const verdict = checkVideo(row, ANY_BASES);
  const leftOut = markOf(verdict);
  const video = verdict.video as Video;
  const valid = leftOut !== 'broken';
  const date = video.publicationDate ?? (toTime(row.publishedAt) || 0);
  const feedOrder = toOrder(date, guidOf(row));
  // Only a date still to come holds the video back, so a slower clock elsewhere hides nothing.
  // A stored one is kept after it arrives, because the index's lastmod is made from it.
  const holdsBack =
    video.publicationDate !== undefined && (date > Date.now() || date === Number(row.listedFrom));
  const listedFrom = holdsBack ? date : 0;
  return {
    storedFormat: STORED_FORMAT,
    keyHash,
    pageHash: pageHashOf(row.loc) ?? hashToBits(guidOf(row), PAGE_HASH_BITS),
    listedFrom,
    listedUntil: video.expirationDate ?? NEVER,
    feedOrder,
    ...deriveModified(valid ? video : undefined, { feedOrder, listedFrom }, earlier),
    sitemapBytes: valid ? Buffer.byteLength(sitemapUrl(video.loc, sitemapVideo(video))) : 0,
    facets: valid ? facetsOfVideo(video, row.locale).map(facetToken).join('') : '',
    leftOut,
  };
}

/** A stored row as the version before the next. One of format 1 has no hashes yet, so its values give them. */
export const asEarlier = (row: Row): Earlier => ({
  ...row,
  itemHashes: row.itemHashes ?? derive(row).itemHashes,
});
