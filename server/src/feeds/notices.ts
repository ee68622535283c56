import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';
import { timeOfOrder, timePart } from '../catalogue/order';
import { deleteRows, latestRows } from '../db/dialect';
import { execute, idsOf, withDeadline } from '../db/transactions';
import type { Notice } from '../formats/mrss';
import type { App } from '../settings';
import { PLUGIN_ID, type NamedFeed } from '../shared';
import { addModel } from '../strapi/database';
import { inBatches } from '../util/batches';
import type { Feed } from './feed';
import { newestBy, type PageBounds } from './queries';

/*
 * The take-down notices of named feeds. Each is shown for a stretch of time, so that one can be
 * written ahead for an expiry, and can end when its video is due back.
 */

const UID = `plugin::${PLUGIN_ID}.notice`;
export const NOTICES_TABLE = 'video_sitemap_notices';

const CLOCKS_DIFFER_MS = 60_000;
const LEAST_DAYS_KEPT = 90;

export interface StoredNotice {
  id: number;
  feed: string;
  guid: string;
  title: string;
  link: string;
  left_at: number;
  shown_from: number;
  shown_until: number;
  feed_order: string;
  stamp: number;
}

export type NewNotice = Omit<StoredNotice, 'id'>;

export function addNoticesModel(strapi: Core.Strapi): void {
  const types = {
    id: 'increments',
    feed: 'string',
    guid: 'string',
    title: 'text',
    link: 'text',
    left_at: 'biginteger',
    shown_from: 'biginteger',
    shown_until: 'biginteger',
    feed_order: 'string',
    stamp: 'integer',
  };
  addModel(strapi, 'notice', NOTICES_TABLE, types, [['feed', 'feed_order'], ['guid'], ['left_at']]);
}

const table = (strapi: Core.Strapi): Knex.QueryBuilder => strapi.db.getConnection(NOTICES_TABLE);

/** A video that left the feed before this has no notice any more. */
export const oldestKept = ({ takedownDays = 0 }: NamedFeed): number =>
  Date.now() - Math.round(takedownDays * 86_400_000);

export function newestNotices(
  strapi: Core.Strapi,
  { name, options }: Feed,
  bounds: PageBounds
): Knex.QueryBuilder {
  const now = Date.now();
  // The order is by time too, so these bounds skip the notices written ahead, and the old ones.
  const inTime = [oldestKept(options), now + CLOCKS_DIFFER_MS].map(timePart);
  const shown = table(strapi)
    .where({ feed: name })
    .whereBetween('feed_order', inTime as [string, string])
    .whereRaw('shown_from <= ? and shown_until > ?', [now, now]);
  return newestBy(shown, 'feed_order', bounds).orderBy('feed_order', 'desc');
}

export async function readNotices(
  query?: Knex.QueryBuilder
): Promise<(Notice & { id: number; stamp: number; place: string })[]> {
  const stored: StoredNotice[] = query ? await withDeadline(query) : [];
  return stored.map(({ feed_order: place, left_at, ...notice }) => ({
    ...notice,
    place,
    end: Number(left_at),
    modified: timeOfOrder(place),
  }));
}

export async function noticesAbout(strapi: Core.Strapi, guids: string[]): Promise<StoredNotice[]> {
  const stored = await latestRows<StoredNotice>(strapi, table(strapi).whereIn('guid', guids));
  // PostgreSQL gives big integers as text.
  return stored.map((notice) => ({
    ...notice,
    left_at: Number(notice.left_at),
    shown_from: Number(notice.shown_from),
    shown_until: Number(notice.shown_until),
  }));
}

export async function replaceNotices(
  strapi: Core.Strapi,
  gone: { id: number }[],
  added: NewNotice[]
): Promise<void> {
  await deleteRows(strapi, UID, idsOf(gone));
  for await (const batch of inBatches(added, 100)) {
    await execute(strapi, table(strapi).insert(batch));
  }
}

/** With time to spare, since another instance may have a feed that this one lacks. */
export async function pruneNotices({ strapi, settings }: App): Promise<void> {
  const oldest = Math.min(
    oldestKept({ takedownDays: LEAST_DAYS_KEPT }),
    ...Object.values(settings.feeds).map(oldestKept)
  );
  await replaceNotices(
    strapi,
    await table(strapi).select('id').where('left_at', '<', oldest).limit(1000),
    []
  );
}
