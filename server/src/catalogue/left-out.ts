import type { Core } from '@strapi/strapi';

import { atomically, isSqlite, run } from '../db/transactions';
import type { LeftOut, Row } from './columns';
import { videoTable } from './table';

const idsOf = (rows: Row[]): number[] => rows.map(({ id }) => id);

/** A row that was written since it was read has a new stamp, and keeps its own mark. */
export async function markLeftOut(
  strapi: Core.Strapi,
  rows: Row[],
  reason: LeftOut | null
): Promise<void> {
  async function mark(some: Row[]): Promise<void> {
    const stamps = some.map(({ stamp }) => stamp);
    const unchanged = videoTable(strapi).whereIn('id', idsOf(some)).whereIn('stamp', stamps);
    await run(strapi, unchanged.update({ left_out: reason }));
  }
  if (isSqlite(strapi)) return mark(rows);

  // To wait for one row while holding others could deadlock a save, so busy rows go one by one.
  const busy = await atomically(strapi, async () => {
    const query = videoTable(strapi).whereIn('id', idsOf(rows)).forUpdate().skipLocked();
    const free = new Set(await run<number[]>(strapi, query.pluck('id')));
    await mark(rows.filter(({ id }) => free.has(id)));
    return rows.filter(({ id }) => !free.has(id));
  });
  for (const row of busy) await mark([row]);
}
