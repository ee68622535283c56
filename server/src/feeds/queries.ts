import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import type { Row } from '../catalogue/columns';
import { NEVER, PAGE_HASH_BITS } from '../catalogue/derive';
import { aliased, VIDEO_COLUMNS, videoTable } from '../catalogue/table';
import { toTime } from '../shared';
import type { Feed } from './feed';
import { queryFingerprint, type Fingerprint } from './fingerprint';
import { boundsOf, type Load, type Range } from './ranges';

/* All the SQL that says which videos a feed holds. */

export function listed(strapi: Core.Strapi, feed: Feed): Knex.QueryBuilder {
  const now = Date.now();
  // "+ 0" stops the database from using the date indexes, in which nearly every row would match.
  const query = videoTable(strapi).whereRaw('listed_from + 0 <= ?', [now]);
  query.whereRaw('listed_until + 0 > ?', [now]);
  return feed.condition ? query.whereRaw(feed.condition) : query;
}

const listedIn = (strapi: Core.Strapi, feed: Feed, range: Range): Knex.QueryBuilder =>
  listed(strapi, feed).whereBetween('page_hash', boundsOf(range));

/** Stops counting just past `mostVideos`, so its cost has a bound whatever the range. */
export async function summarise(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  mostVideos: number
): Promise<Load & { fingerprint: Fingerprint }> {
  const rows = listedIn(strapi, feed, range).select('sitemap_bytes');
  if (Number.isFinite(mostVideos)) rows.orderBy('page_hash').limit(mostVideos + 1);
  const [fingerprint, bytes] = await queryFingerprint(strapi, rows, 'sum(sitemap_bytes)');
  return { fingerprint, videos: fingerprint.videos, bytes: Number(bytes) };
}

export interface Bucket extends Load {
  firstHash: number;
  lastHash: number;
  /** Of `videos`, those known to break a rule. */
  invalid: number;
  lastPublished: number;
}

const BUCKET_SUMS = `count(*) as videos, sum(sitemap_bytes) as bytes, min(page_hash) as first_hash,
  max(page_hash) as last_hash, count(case when left_out = 'invalid' then 1 end) as invalid,
  max(published_at) as last_published`;

/** The load of each non-empty part of `range`, cut at `bits`. */
export async function bucketsIn(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  bits: number
): Promise<Bucket[]> {
  const rows: Record<string, unknown>[] = await listedIn(strapi, feed, range)
    .select(strapi.db.connection.raw(BUCKET_SUMS))
    .groupByRaw(`page_hash >> ${PAGE_HASH_BITS - bits}`);
  return rows.map((row) => ({
    videos: Number(row.videos),
    bytes: Number(row.bytes),
    firstHash: Number(row.first_hash),
    lastHash: Number(row.last_hash),
    invalid: Number(row.invalid),
    lastPublished: toTime(row.last_published) || 0,
  }));
}

export function rowsIn(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  limit: number,
  after?: Row
): Promise<Row[]> {
  const [first, last] = boundsOf(range);
  const query = listed(strapi, feed).whereBetween('page_hash', [after?.pageHash ?? first, last]);
  if (after) query.whereRaw('(page_hash > ? or id > ?)', [after.pageHash, after.id]);
  return query.select(VIDEO_COLUMNS).orderBy(['page_hash', 'id']).limit(limit);
}

/** The `limit` newest videos, or those that follow a place in the feed. */
interface PageBounds {
  before?: string;
  limit: number;
}

function newest(strapi: Core.Strapi, feed: Feed, { before, limit }: PageBounds): Knex.QueryBuilder {
  const query = listed(strapi, feed).whereRaw("feed_order > ''");
  if (before) query.whereRaw('feed_order < ?', [before]);
  return query.orderByRaw('feed_order desc, id desc').limit(limit);
}

export const newestRows = (strapi: Core.Strapi, feed: Feed, bounds: PageBounds): Promise<Row[]> =>
  newest(strapi, feed, bounds).select([...VIDEO_COLUMNS, ...aliased(['feedOrder'])]);

/** `start` is the place of the first video. */
export async function summariseNewest(
  strapi: Core.Strapi,
  feed: Feed,
  bounds: PageBounds
): Promise<{ fingerprint: Fingerprint; start: string }> {
  const rows = newest(strapi, feed, bounds).select('feed_order');
  const [fingerprint, start] = await queryFingerprint(strapi, rows, 'max(feed_order)');
  return { fingerprint, start: String(start ?? 'end') };
}

const DATE_COLUMNS = ['listed_from', 'listed_until'];

/** The first instant after `time` at which a video enters or leaves the feeds. */
export async function nextDateAfter(strapi: Core.Strapi, time: number): Promise<number> {
  const dates = await Promise.all(
    DATE_COLUMNS.map((column) =>
      videoTable(strapi).where(column, '>', time).orderBy(column).limit(1).pluck(column)
    )
  );
  return Math.min(NEVER, ...dates.flat().map(Number));
}

export async function pagesWithDatesIn(
  strapi: Core.Strapi,
  after: number,
  until: number,
  limit: number
): Promise<number[]> {
  const pages = await Promise.all(
    DATE_COLUMNS.map((column) =>
      videoTable(strapi)
        .whereBetween(column, [after + 1, until])
        .limit(limit)
        .pluck('page_hash')
    )
  );
  return pages.flat();
}
