import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { deleteRows } from '../db/dialect';
import { execute, idsOf, withDeadline } from '../db/transactions';
import type { App } from '../settings';
import { toTime } from '../shared';
import { addModel } from '../strapi/database';
import { groupBy, inBatches, yieldToRequests } from '../util/batches';
import type { Row } from './columns';
import { hashOfBases } from './marks';

/*
 * When videos changed in, or left, the feeds. A row cannot say that once it is gone. Writers only
 * ever add to this table, so they never wait for each other here.
 */

const UID = 'plugin::video-sitemap.change';
const TABLE = 'video_sitemap_changes';
/** In place of a page's hash: every file has changed. */
const EVERY_PAGE = -1;

export const PLACEMENT = [
  'pageHash',
  'facets',
  'listedFrom',
  'listedUntil',
  'publishedAt',
] as const;

export type Placement = Pick<Row, (typeof PLACEMENT)[number]>;

export function addChangesModel(strapi: Core.Strapi): void {
  const types = {
    id: 'increments',
    page_hash: 'integer',
    facets: 'string',
    changed_at: 'biginteger',
  };
  addModel(strapi, 'change', TABLE, types, [['page_hash', 'changed_at', 'facets']]);
}

export const changeTable = (strapi: Core.Strapi): Knex.QueryBuilder =>
  strapi.db.getConnection(TABLE);

/** Takes rows from before or after a write. A scheduled video is in no file yet, and is skipped. */
export async function recordChanges(
  strapi: Core.Strapi,
  rows: Partial<Placement>[]
): Promise<void> {
  const now = Date.now();
  const seen = rows.filter(
    (row) => typeof row.pageHash === 'number' && Number(row.listedFrom) <= now
  );
  const changes = seen.map(({ pageHash, facets, listedUntil, publishedAt }) => ({
    page_hash: pageHash,
    facets,
    // An expired video left its file when it expired.
    changed_at: Math.min(Math.max(now, toTime(publishedAt) || 0), Number(listedUntil)),
  }));
  for await (const batch of inBatches(changes, 250)) {
    await execute(strapi, changeTable(strapi).insert(batch));
  }
}

export async function recordChangeOfAll({ strapi, settings }: App): Promise<void> {
  const change = {
    page_hash: EVERY_PAGE,
    facets: hashOfBases(settings.bases),
    changed_at: Date.now(),
  };
  await execute(strapi, changeTable(strapi).insert(change));
}

async function latestChangeOfAll(
  strapi: Core.Strapi
): Promise<{ facets: string; changed_at: unknown } | undefined> {
  const query = changeTable(strapi).where('page_hash', EVERY_PAGE).orderBy('changed_at', 'desc');
  return withDeadline(query.first());
}

/** For the boot: other base URLs change every file that has a path in it. */
export async function recordNewBases(app: App): Promise<void> {
  const latest = await latestChangeOfAll(app.strapi);
  if (latest?.facets !== hashOfBases(app.settings.bases)) await recordChangeOfAll(app);
}

export const lastChangeOfAll = async (strapi: Core.Strapi): Promise<number> =>
  Number((await latestChangeOfAll(strapi))?.changed_at ?? 0);

/** Keeps only the latest record of each page that has one above the id `after`. Gives the last id. */
export async function pruneChanges(strapi: Core.Strapi, after: number): Promise<number> {
  for (let last = after; ; await yieldToRequests()) {
    const added = await changeTable(strapi).where('id', '>', last).orderBy('id').limit(200);
    if (!added.length) return last;
    last = added.at(-1).id;
    const pages = added.map((change: { page_hash: number }) => change.page_hash);
    const changes: { id: number; page_hash: number; facets: string }[] = await changeTable(strapi)
      .whereIn('page_hash', pages)
      .orderBy('changed_at');
    const alike = groupBy(changes, (change) => `${change.page_hash} ${change.facets}`);
    const needless = [...alike.values()].flatMap((group) => group.slice(0, -1));
    await deleteRows(strapi, UID, idsOf(needless));
  }
}
