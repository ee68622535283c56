import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { changeTable } from '../catalogue/changes';
import { columnOf, type Row } from '../catalogue/columns';
import { PAGE_HASH_BITS } from '../catalogue/derive';
import { restoreDates } from '../catalogue/exact-dates';
import { brokenMarks } from '../catalogue/marks';
import { orderColumnOf } from '../catalogue/modified';
import { aliased, VIDEO_COLUMNS, videoTable } from '../catalogue/table';
import { withDeadline } from '../db/transactions';
import { selectWide } from '../db/wide-rows';
import type { App } from '../settings';
import { toTime } from '../shared';
import type { Feed } from './feed';
import {
  FINGERPRINT_SUMS,
  fingerprintOfAll,
  queryFingerprint,
  readSums,
  type Fingerprint,
} from './fingerprint';
import { boundsOf, rangeAround, type Load, type Range } from './ranges';

/* All the SQL that says which videos a feed holds. */

const matching = (query: Knex.QueryBuilder, condition: string): Knex.QueryBuilder =>
  condition ? query.whereRaw(condition) : query;

export function listed(strapi: Core.Strapi, feed: Feed): Knex.QueryBuilder {
  const now = Date.now();
  // "+ 0" stops the database from using the date indexes, in which nearly every row would match.
  const query = videoTable(strapi).whereRaw('listed_from + 0 <= ?', [now]);
  query.whereRaw('listed_until + 0 > ?', [now]);
  return matching(query, feed.looseCondition ?? feed.condition);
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
  /** When the last of them entered the feeds. */
  lastListed: number;
}

const BUCKET_SUMS = `count(*) as videos, sum(sitemap_bytes) as bytes, min(page_hash) as first_hash,
  max(page_hash) as last_hash, max(published_at) as last_published, max(listed_from) as last_from,
  count(case when left_out in (?) then 1 end) as invalid`;

const inParts = (query: Knex.QueryBuilder, bits: number): Promise<Record<string, unknown>[]> =>
  withDeadline(query.groupByRaw(`page_hash >> ${PAGE_HASH_BITS - bits}`));

/** The load of each non-empty part of `range`, cut at `bits`. */
export async function bucketsIn(
  { strapi, settings }: App,
  feed: Feed,
  range: Range,
  bits: number
): Promise<Bucket[]> {
  const marks = brokenMarks(settings.bases);
  const sums = strapi.db.connection.raw(
    BUCKET_SUMS.replace('?', marks.map(() => '?').join()),
    marks
  );
  const rows = await inParts(listedIn(strapi, feed, range).select(sums), bits);
  return rows.map((row) => ({
    videos: Number(row.videos),
    bytes: Number(row.bytes),
    firstHash: Number(row.first_hash),
    lastHash: Number(row.last_hash),
    invalid: Number(row.invalid),
    lastPublished: toTime(row.last_published) || 0,
    lastListed: Math.max(toTime(row.last_published) || 0, Number(row.last_from)),
  }));
}

/** The non-empty parts of `range`, cut at `bits`, in order and as they were at one moment. */
export async function fingerprintsIn(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  bits: number
): Promise<{ range: Range; rows: Fingerprint }[]> {
  const sums = strapi.db.connection.raw(`${FINGERPRINT_SUMS}, min(page_hash) as first_hash`);
  const parts = await inParts(listedIn(strapi, feed, range).select(sums), bits);
  return parts
    .map((part) => ({ range: rangeAround(Number(part.first_hash), bits), rows: readSums(part) }))
    .sort((a, b) => a.range.prefix - b.range.prefix);
}

export interface Change {
  firstHash: number;
  lastHash: number;
  at: number;
}

/** When a video last expired in, changed in or left each part of `range`, cut at `bits`. */
export async function changesIn(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  bits: number
): Promise<Change[]> {
  const { connection } = strapi.db;
  const expired = videoTable(strapi)
    .select('page_hash', 'listed_until as changed_at')
    .whereRaw('listed_until + 0 <= ?', [Date.now()]);
  const recorded = changeTable(strapi).select('page_hash', 'changed_at');
  const both = [expired, recorded].map((query) =>
    matching(query, feed.facetCondition).whereBetween('page_hash', boundsOf(range))
  );
  const spans = connection
    .from(connection.unionAll(both).as('changes'))
    .min('page_hash as first')
    .max({ last: 'page_hash', at: 'changed_at' });
  const rows = await inParts(spans, bits);
  return rows.map(({ first, last, at }) => ({
    firstHash: Number(first),
    lastHash: Number(last),
    at: Number(at),
  }));
}

const readRows = async (
  strapi: Core.Strapi,
  query: Knex.QueryBuilder,
  columns: string[]
): Promise<Row[]> => restoreDates<Row[]>(await withDeadline(selectWide(strapi, query, columns)));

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
  return readRows(strapi, query.orderBy(['page_hash', 'id']).limit(limit), VIDEO_COLUMNS);
}

/** The `limit` newest items, or those that follow a place in the feed. */
export interface PageBounds {
  before?: string;
  limit: number;
}

export function newestBy(
  query: Knex.QueryBuilder,
  order: string,
  { before, limit }: PageBounds
): Knex.QueryBuilder {
  query.whereRaw(`${order} > ''`);
  if (before) query.whereRaw(`${order} < ?`, [before]);
  return query.limit(limit);
}

/** Queries that together hold a page's videos, each in the order of an index. */
function newest(strapi: Core.Strapi, feed: Feed, bounds: PageBounds): Knex.QueryBuilder[] {
  const by = (order: string): Knex.QueryBuilder => newestBy(listed(strapi, feed), order, bounds);
  if (feed.options.order !== 'modified') {
    return [by('feed_order').orderByRaw('feed_order desc, id desc')];
  }
  const modified = columnOf(orderColumnOf(feed.filter.download));
  // A row of format 1 has no modified date but its publication date.
  return [by(modified), by('feed_order').whereNull(modified)].map((query) =>
    query.orderByRaw(`${modified} desc, feed_order desc, id desc`)
  );
}

const ITEM_COLUMNS = [
  ...VIDEO_COLUMNS,
  ...aliased(['feedOrder', 'modifiedOrder', 'downloadOrder']),
];

export const newestRows = async (
  strapi: Core.Strapi,
  feed: Feed,
  bounds: PageBounds
): Promise<Row[]> =>
  (
    await Promise.all(
      newest(strapi, feed, bounds).map((query) => readRows(strapi, query, ITEM_COLUMNS))
    )
  ).flat();

export const summariseNewest = (
  strapi: Core.Strapi,
  feed: Feed,
  bounds: PageBounds,
  more?: Knex.QueryBuilder
): Promise<Fingerprint> =>
  fingerprintOfAll(strapi, [...newest(strapi, feed, bounds), ...(more ? [more] : [])]);
