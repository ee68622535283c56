import type { Knex } from 'knex';

import { SAVE_BATCH } from '../../catalogue/bulk';
import { videoTable } from '../../catalogue/table';
import { tableOf } from '../../db/transactions';
import { findingTable } from '../../jobs/findings';
import type { Progress } from '../../jobs/jobs';
import type { App } from '../../settings';
import type { SyncResult } from '../../shared';
import { groupBy, yieldToRequests } from '../../util/batches';
import { fromSourceEntry } from './entry-ref';
import { despiteFailures } from './failures';
import { addUp, noResult, refreshNow } from './refresh';
import { useTable } from './uses';

const BATCH_MS = 150;

/** Entries differ a thousandfold in size, so each batch is as large as the last one's time allows. */
async function* distinctValues(
  table: () => Knex.QueryBuilder,
  column: string
): AsyncGenerator<string[]> {
  for (let after = '', size = 2; ; await yieldToRequests()) {
    const values: string[] = await table()
      .distinct()
      .where(column, '>', after)
      .orderBy(column)
      .limit(size)
      .pluck(column);
    if (!values.length) return;
    after = values[values.length - 1];
    const start = performance.now();
    yield values;
    size = Math.min(
      Math.ceil((size * BATCH_MS) / (performance.now() - start)),
      2 * size,
      SAVE_BATCH
    );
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
  const result = noResult();
  let total = 0;
  for (const uid of uids) total += Number((await published(uid).count({ total: '*' }))[0].total);

  async function sync(uid: string, documentIds: string[]): Promise<void> {
    signal.throwIfAborted();
    if (!documentIds.length) return;
    addUp(result, await despiteFailures(refreshNow, app, uid, documentIds));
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
  for (const [table, column] of [
    [videoTable, 'source_entry'],
    [findingTable, 'subject'],
    [useTable, 'subject'],
  ] as const) {
    for await (const batch of distinctValues(() => table(strapi), column)) await syncOrphans(batch);
  }
  for (const uid of uids) {
    for await (const batch of distinctValues(() => published(uid), 'document_id')) {
      await sync(uid, batch);
    }
  }
  return result;
}
