import { lockIds, whileLocked } from '../db/locks';
import { atomically, execute, idsOf } from '../db/transactions';
import type { App } from '../settings';
import { VIDEO_UID } from '../shared';
import { newDocumentId } from '../strapi/database';
import { yieldToRequests } from '../util/batches';
import { columnOf, type Derived, type Row } from './columns';
import { derive, newStamp } from './derive';
import { aliased, VIDEO_COLUMNS, videoTable } from './table';

export const REDERIVE_BATCH = 200;

const COLUMNS = [
  ...VIDEO_COLUMNS,
  ...aliased(['keyHash', 'listedFrom', 'listedUntil', 'feedOrder', 'sitemapBytes', 'facets']),
];

const isOutdated = (row: Row, derived: Derived): boolean =>
  Object.entries(derived).some(([name, value]) => String(row[name as keyof Row]) !== String(value));

/** Brings the derived columns of these rows up to date. Gives the pages they were and are on. */
export function rederive(app: App, ids: number[]): Promise<number[]> {
  const { strapi, settings } = app;
  return atomically(strapi, async () => {
    const rows = await lockIds<Row>(strapi, VIDEO_UID, ids, COLUMNS);
    const pages: (number | null)[] = [];
    const changes = rows.flatMap((row) => {
      // Raw SQL can leave it out, and the guid needs one.
      const documentId = row.documentId ?? newDocumentId(strapi);
      const derived = derive({ ...row, documentId }, settings.bases);
      pages.push(row.pageHash, derived.pageHash);
      if (row.documentId && !isOutdated(row, derived)) return [];
      const values = Object.entries({ id: row.id, documentId, stamp: newStamp(), ...derived });
      return [Object.fromEntries(values.map(([name, value]) => [columnOf(name), value]))];
    });
    // The rows are locked, so this insert only ever updates: one statement for the whole batch.
    if (changes.length) {
      await execute(strapi, videoTable(strapi).insert(changes).onConflict('id').merge());
    }
    return pages.filter((page) => page !== null);
  });
}

/** Rows must not share a stamp: if rows 2 and 3 replaced rows 1 and 4, no sum would change. */
export async function restampEach({ strapi }: App, ids: number[]): Promise<void> {
  const cases = ids.map((id) => `when ${id} then ${newStamp()}`).join(' ');
  const published = videoTable(strapi).whereIn('id', ids).whereNotNull('published_at');
  await execute(
    strapi,
    published.update({ stamp: strapi.db.connection.raw(`case id ${cases} end`) })
  );
}

/** Rederives and restamps every row, so that all instances see what raw SQL has changed. */
export async function* restampAll(app: App): AsyncGenerator<number> {
  const { strapi } = app;
  for (let after = 0; ; await yieldToRequests()) {
    const rows: Row[] = await videoTable(strapi)
      .select(aliased(['id', 'documentId']))
      .where('id', '>', after)
      .orderBy('id')
      .limit(REDERIVE_BATCH);
    if (!rows.length) return;
    const ids = idsOf(rows);
    const documentIds = rows.map(({ documentId }) => documentId);
    await whileLocked(strapi, VIDEO_UID, documentIds, async () => {
      await rederive(app, ids);
      await restampEach(app, ids);
    });
    after = ids[ids.length - 1];
    yield ids.length;
  }
}
