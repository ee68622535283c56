import { recordChangeOfAll } from '../catalogue/changes';
import type { Row } from '../catalogue/columns';
import { REDERIVE_BATCH, refreshRows } from '../catalogue/rederive';
import { aliased, videoTable } from '../catalogue/table';
import type { AppWithFeeds } from '../feeds';
import type { Progress } from '../jobs/jobs';
import type { JobResults } from '../shared';
import { yieldToRequests } from '../util/batches';
import { catchUp } from './terms';

type Result = JobResults['regenerate'];

/** Derives and restamps every row, so that all instances see what raw SQL has changed. */
export async function regenerate(
  app: AppWithFeeds,
  { signal, report }: Progress<Result>
): Promise<Result> {
  const { strapi, feeds, background } = app;
  const [{ total }] = await videoTable(strapi).count({ total: '*' });
  let rows = 0;
  async function refreshAfter(id: number): Promise<Row[]> {
    const query = videoTable(strapi)
      .select(aliased(['id', 'documentId']))
      .where('id', '>', id);
    const batch: Row[] = await query.orderBy('id').limit(REDERIVE_BATCH);
    if (batch.length) await refreshRows(strapi, batch);
    return batch;
  }
  async function pause(): Promise<void> {
    signal.throwIfAborted();
    await yieldToRequests();
  }

  for (let after = 0; ; await pause()) {
    const batch = await background.retry('Regenerating', () => refreshAfter(after));
    if (!batch.length) break;
    after = batch[batch.length - 1].id;
    report((rows += batch.length), Number(total));
  }
  await recordChangeOfAll(app);
  await catchUp(app);
  feeds.planner.forget('all');
  await feeds.rebuild('all', pause);
  feeds.touch([]);
  return { rows };
}
