import { pruneChanges } from '../catalogue/changes';
import { STORED_FORMAT } from '../catalogue/derive';
import type { AppWithFeeds } from '../feeds';
import { indexNamedFeeds } from '../feeds/indexes';
import { readState, writeState } from '../jobs/state';
import { migrateRows } from './migrate';

const ROUND_MS = 30_000;
const SAVE_EVERY_MS = 1000;

/** The highest ids that upkeep has dealt with, on any instance. */
interface Position {
  video: number;
  change: number;
}

async function round(app: AppWithFeeds): Promise<void> {
  const { strapi, background } = app;
  const key = `upkeep-${STORED_FORMAT}`;
  const from = (await readState<Position>(strapi, key)) ?? { video: 0, change: 0 };
  const position = { ...from };
  let savedAt = performance.now();
  for await (position.video of migrateRows(app, from.video)) {
    background.signal.throwIfAborted();
    if (performance.now() - savedAt < SAVE_EVERY_MS) continue;
    await writeState(strapi, key, position);
    savedAt = performance.now();
  }
  position.change = await pruneChanges(strapi, from.change);
  if (position.video !== from.video || position.change !== from.change) {
    await writeState(strapi, key, position);
  }
}

/** Migrates old rows and prunes the record of changes, from now until shutdown. The boot waits for none of it. */
export function startUpkeep(app: AppWithFeeds): void {
  const { strapi, feeds, background } = app;
  let isMigrated = false;

  async function work(): Promise<void> {
    await background.retry('Upkeep', () => round(app));
    if (isMigrated) return;
    await indexNamedFeeds(strapi, feeds.all);
    for (const feed of feeds.all) delete feed.looseCondition;
    feeds.planner.forget('all');
    isMigrated = true;
  }

  background.keepRunning('Upkeep', async () => {
    for (; ; await background.sleep(ROUND_MS)) await background.start('Upkeep', work).ended;
  });
}
