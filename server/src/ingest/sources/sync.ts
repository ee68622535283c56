import type { Knex } from 'knex';

import { SAVE_BATCH } from '../../catalogue/bulk';
import { videoTable } from '../../catalogue/table';
import { whileLocked } from '../../db/locks';
import { tableOf } from '../../db/transactions';
import { findingTable } from '../../jobs/findings';
import type { Progress } from '../../jobs/jobs';
import type { App } from '../../settings';
import type { SyncResult } from '../../shared';
import { groupBy, yieldToRequests } from '../../util/batches';
import { fromSourceEntry } from './entry-ref';
import { reconcile } from './reconcile';

async function* distinctValues(
  table: () => Knex.QueryBuilder,
  column: string
): AsyncGenerator<string[]> {
  for (let after = ''; ; await yieldToRequests()) {
    const values: string[] = await table()
      .distinct()
      .where(column, '>', after)
      .orderBy(column)
      .limit(SAVE_BATCH)
      .pluck(column);
    if (!values.length) return;
    after = values[values.length - 1];
    yield values;
  }
}

/** Backfills and repairs, one short transaction a batch, so editors wait for one batch at most. */
export async function syncSources(
  app: App,
  { signal, report }: Progress<SyncResult>
): Promise<SyncResult> {
  const { strapi, settings } = app;
  const uids = settings.sources.map(({ uid }) => uid);
  const published = (uid: string): Knex.QueryBuilder =>
    tableOf(strapi, uid).whereNotNull('published_at');
  const result = { entries: 0, created: 0, updated: 0, removed: 0, problems: 0 };
  let total = 0;
  for (const uid of uids) total += Number((await published(uid).count({ total: '*' }))[0].total);

  async function sync(uid: string, documentIds: string[]): Promise<void> {
    signal.throwIfAborted();
    if (!documentIds.length) return;
    // A source that was removed may have lost its table.
    const entries = uids.includes(uid) ? documentIds : [];
    const counts = await app.background.retry('A batch of the sync', () =>
      whileLocked(strapi, uid, entries, () => reconcile(app, uid, documentIds))
    );
    for (const name of Object.keys(result) as (keyof SyncResult)[]) result[name] += counts[name];
    report(result.entries, total, result);
  }

  async function syncOrphans(sourceEntries: string[]): Promise<void> {
    for (const [uid, refs] of groupBy(sourceEntries.map(fromSourceEntry), (ref) => ref.uid)) {
      const ids = refs.map(({ documentId }) => documentId);
      const alive: string[] = uids.includes(uid)
        ? await published(uid).whereIn('document_id', ids).pluck('document_id')
        : [];
      const gone = ids.filter((id) => !alive.includes(id));
      await sync(uid, gone);
    }
  }

  // What should come down goes first.
  for await (const batch of distinctValues(() => videoTable(strapi), 'source_entry')) {
    await syncOrphans(batch);
  }
  for await (const batch of distinctValues(() => findingTable(strapi), 'subject')) {
    await syncOrphans(batch);
  }
  for (const uid of uids) {
    for await (const batch of distinctValues(() => published(uid), 'document_id')) {
      await sync(uid, batch);
    }
  }
  return result;
}
