import type { Core } from '@strapi/strapi';

import { hasRowLocks } from '../db/dialect';
import { atomically, execute, idsOf } from '../db/transactions';
import type { LeftOut } from '../shared';
import type { Row } from './columns';
import { videoTable } from './table';

/** A row that was written since it was read has a new stamp, and keeps its own mark. */
export async function markLeftOut(
  strapi: Core.Strapi,
  rows: Row[],
  reason: LeftOut | null
): Promise<void> {
  async function mark(some: Row[]): Promise<void> {
    const stamps = some.map(({ stamp }) => stamp);
    const unchanged = videoTable(strapi).whereIn('id', idsOf(some)).whereIn('stamp', stamps);
    await execute(strapi, unchanged.update({ left_out: reason }));
  }
  if (!hasRowLocks(strapi)) return mark(rows);

  // To wait for one row while holding others could deadlock a save, so busy rows go one by one.
  const busy = await atomically(strapi, async () => {
    const query = videoTable(strapi).whereIn('id', idsOf(rows)).forUpdate().skipLocked();
    const free = new Set(await execute<number[]>(strapi, query.pluck('id')));
    await mark(rows.filter(({ id }) => free.has(id)));
    return rows.filter(({ id }) => !free.has(id));
  });
  for (const row of busy) await mark([row]);
}
