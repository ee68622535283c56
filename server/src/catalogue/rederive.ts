import type { Core } from '@strapi/strapi';

import { lockIds, whileLocked } from '../db/locks';
import { atomically, execute, idsOf } from '../db/transactions';
import { VIDEO_UID } from '../shared';
import { newDocumentId } from '../strapi/database';
import type { Placement } from './changes';
import { toColumns, type Derived, type Row } from './columns';
import { asEarlier, derive, newStamp } from './derive';
import { restoreDates } from './exact-dates';
import { MODIFIED, type Earlier } from './modified';
import { aliased, VIDEO_COLUMNS, videoTable } from './table';

export const REDERIVE_BATCH = 200;

const COLUMNS = [
  ...VIDEO_COLUMNS,
  ...aliased([
    'keyHash',
    'listedFrom',
    'listedUntil',
    'feedOrder',
    'sitemapBytes',
    'facets',
    ...MODIFIED,
  ]),
];

const isOutdated = (row: Row, derived: Derived): boolean =>
  Object.entries(derived).some(([name, value]) => String(row[name as keyof Row]) !== String(value));

export interface Rederived {
  /** The old and the new ones. */
  placements: Placement[];
  rows: Row[];
}

/** Brings the derived columns of these rows up to date. */
export function rederive(
  strapi: Core.Strapi,
  ids: number[],
  earlierOf: (row: Row) => Earlier | undefined
): Promise<Rederived> {
  return atomically(strapi, async () => {
    const rows = restoreDates(await lockIds<Row>(strapi, VIDEO_UID, ids, COLUMNS));
    const placements: Placement[] = [...rows];
    const current: Row[] = [];
    const changes = rows.flatMap((row) => {
      // Raw SQL can leave it out, and the guid needs one.
      const documentId = row.documentId ?? newDocumentId(strapi);
      const named = { ...row, documentId };
      const derived = derive(named, earlierOf(named));
      current.push({ ...named, ...derived });
      if (row.documentId && !isOutdated(row, derived)) return [];
      placements.push({ ...row, ...derived });
      return toColumns({ id: row.id, documentId, stamp: newStamp(), ...derived });
    });
    // The rows are locked, so this insert only ever updates: one statement for the whole batch.
    if (changes.length) {
      await execute(strapi, videoTable(strapi).insert(changes).onConflict('id').merge());
    }
    return { placements, rows: current };
  });
}

/** Rows must not share a stamp: if rows 2 and 3 replaced rows 1 and 4, no sum would change. */
export async function restampEach(strapi: Core.Strapi, ids: number[]): Promise<void> {
  const cases = ids.map((id) => `when ${id} then ${newStamp()}`).join(' ');
  const published = videoTable(strapi).whereIn('id', ids).whereNotNull('published_at');
  await execute(
    strapi,
    published.update({ stamp: strapi.db.connection.raw(`case id ${cases} end`) })
  );
}

/** For rows that no write has locked. It restamps them, so that every instance reads them again. */
export function refreshRows(
  strapi: Core.Strapi,
  rows: Pick<Row, 'id' | 'documentId'>[]
): Promise<Placement[]> {
  const documentIds = rows.map(({ documentId }) => documentId);
  return whileLocked(strapi, VIDEO_UID, documentIds, async () => {
    await restampEach(strapi, idsOf(rows));
    return (await rederive(strapi, idsOf(rows), asEarlier)).placements;
  });
}
