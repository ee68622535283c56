import { isDeepStrictEqual } from 'node:util';

import { pruneChanges } from '../catalogue/changes';
import { TABLE } from '../catalogue/columns';
import { STORED_FORMAT } from '../catalogue/derive';
import type { AppWithFeeds } from '../feeds';
import { indexNamedFeeds } from '../feeds/indexes';
import { pruneNotices } from '../feeds/notices';
import { nameSubjects } from '../jobs/findings';
import { readState, writeState } from '../jobs/state';
import { subjectOf } from '../reports/listing';
import { afterTransferTo } from '../strapi/database';
import { migrateRows } from './migrate';

const ROUND_MS = 30_000;
const SAVE_EVERY_MS = 1000;
const KEY = `upkeep-${STORED_FORMAT}`;

/** The highest ids that upkeep has dealt with, on any instance. */
interface Position {
  video: number;
  change: number;
}

const START: Position = { video: 0, change: 0 };

/** Migrates old rows and prunes the record of changes, until shutdown. The boot waits for none of it. */
export function startUpkeep(app: AppWithFeeds): void {
  const { strapi, feeds, background } = app;
  let isMigrated = false;
  /** When the round under way last got somewhere. */
  let activeAt: number | undefined;
  let lastFrom = Infinity;

  async function round(): Promise<void> {
    const saved = (await readState<Position>(strapi, KEY)) ?? START;
    const position = { ...saved };
    // Each stretch of ids is read twice, since a transaction may commit after a later one.
    for await (const id of migrateRows(
      app,
      Math.min(saved.video, isMigrated ? lastFrom : Infinity)
    )) {
      background.signal.throwIfAborted();
      position.video = Math.max(position.video, id);
      if (performance.now() - (activeAt ?? 0) < SAVE_EVERY_MS) continue;
      await writeState(strapi, KEY, position);
      activeAt = performance.now();
    }
    lastFrom = saved.video || position.video;
    await pruneNotices(app);
    position.change = await pruneChanges(strapi, saved.change);
    if (!isDeepStrictEqual(position, saved)) await writeState(strapi, KEY, position);
    if (isMigrated) return;
    await nameSubjects(strapi, subjectOf);
    await indexNamedFeeds(strapi, feeds.all());
    feeds.reload(true);
    isMigrated = true;
  }

  background.keepRunning('Upkeep', async () => {
    for (; ; await background.sleep(ROUND_MS)) {
      // A round that is stuck, as on a silent connection, is left behind.
      if (activeAt !== undefined && performance.now() - activeAt < 2 * ROUND_MS) continue;
      activeAt = performance.now();
      background.start('Upkeep', () =>
        background.retry('Upkeep', round).finally(() => (activeAt = undefined))
      );
    }
  });
  // A transfer brings rows of any format, and may bring another database's position.
  afterTransferTo(strapi, TABLE, () =>
    background.start('Upkeep', () => writeState(strapi, KEY, START))
  );
}
