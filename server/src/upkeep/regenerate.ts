import { isDeepStrictEqual } from 'node:util';

import { restampAll } from '../catalogue/rederive';
import { videoTable } from '../catalogue/table';
import type { AppWithFeeds } from '../feeds';
import { unwatched, type Progress } from '../jobs/jobs';
import { DERIVATION_KEY, readState, writeState } from '../jobs/state';
import type { JobResults } from '../shared';
import { yieldToRequests } from '../util/batches';

type Result = JobResults['regenerate'];

/** Raise this when `derive` changes: the next boot then derives every row again. */
const STORED_FORMAT = 1;

const derivationOf = ({ settings: { bases } }: AppWithFeeds): object => ({
  format: STORED_FORMAT,
  siteUrl: bases.siteUrl ?? null,
  mediaUrl: bases.mediaUrl ?? null,
});

export async function regenerate(
  app: AppWithFeeds,
  { signal, report }: Progress<Result>
): Promise<Result> {
  const { strapi, feeds } = app;
  const [{ total }] = await videoTable(strapi).count({ total: '*' });
  let rows = 0;
  for await (const count of restampAll(app)) {
    signal.throwIfAborted();
    report((rows += count), Number(total));
  }
  await writeState(strapi, DERIVATION_KEY, derivationOf(app));
  feeds.planner.forget('all');
  await feeds.rebuild('all', async () => {
    signal.throwIfAborted();
    await yieldToRequests();
  });
  feeds.touch([]);
  return { rows };
}

/** Whether a path is valid, and which host it is on, depend on the settings. */
export async function regenerateIfSettingsChanged(app: AppWithFeeds): Promise<void> {
  const { strapi, background } = app;
  const stored = await readState(strapi, DERIVATION_KEY);
  if (!stored) return writeState(strapi, DERIVATION_KEY, derivationOf(app));
  if (isDeepStrictEqual(stored, derivationOf(app))) return;
  background.start('Applying new settings', () => regenerate(app, unwatched(background.signal)));
}
