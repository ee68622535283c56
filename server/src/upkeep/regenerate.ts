import { isDeepStrictEqual } from 'node:util';

import { restampAll } from '../catalogue/rederive';
import { videoTable } from '../catalogue/table';
import { unwatched, type Progress } from '../jobs/jobs';
import { DERIVATION_KEY, readState, writeState } from '../jobs/state';
import type { Runtime } from '../runtime';
import type { JobResults } from '../shared/api';
import { breathe } from '../util/batches';

type Result = JobResults['regenerate'];

/** Raise this when `derive` changes: the next boot then derives every row again. */
const STORED_FORMAT = 1;

const derivationOf = ({ settings: { bases } }: Runtime): object => ({
  format: STORED_FORMAT,
  siteUrl: bases.siteUrl ?? null,
  mediaUrl: bases.mediaUrl ?? null,
});

export async function regenerate(
  runtime: Runtime,
  { signal, report }: Progress<Result>
): Promise<Result> {
  const { strapi, feeds } = runtime;
  const [{ total }] = await videoTable(strapi).count({ total: '*' });
  let rows = 0;
  for await (const count of restampAll(runtime)) {
    signal.throwIfAborted();
    report((rows += count), Number(total));
  }
  await writeState(strapi, DERIVATION_KEY, derivationOf(runtime));
  feeds.planner.forget('all');
  await feeds.rebuild('all', async () => {
    signal.throwIfAborted();
    await breathe();
  });
  feeds.touch([]);
  return { rows };
}

/** Whether a path is valid, and which host it is on, depend on the settings. */
export async function regenerateIfSettingsChanged(runtime: Runtime): Promise<void> {
  const { strapi, background } = runtime;
  const stored = await readState(strapi, DERIVATION_KEY);
  if (!stored) return writeState(strapi, DERIVATION_KEY, derivationOf(runtime));
  if (isDeepStrictEqual(stored, derivationOf(runtime))) return;
  background.run('Applying new settings', () => regenerate(runtime, unwatched(background.signal)));
}
