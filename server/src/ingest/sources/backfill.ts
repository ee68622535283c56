import type { Core } from '@strapi/strapi';

import { TABLE } from '../../catalogue/columns';
import type { Jobs } from '../../jobs/jobs';
import { readState, writeState } from '../../jobs/state';
import { sourceOf, type AnySource, type App } from '../../settings';
import { afterTransferTo } from '../../strapi/database';
import { isServing } from '../../util/background';
import { hashToText } from '../../util/hash';
import { planOf } from './plan';
import { syncSources } from './sync';
import { queueEntries } from './watch';

const KEY = 'synced-sources';
const LOOK_MS = 500;
const AFTER_FAILURE_MS = 60_000;
/** Longer than an instance takes to learn of new settings. */
const RECENT_MS = 60_000;

const recentWrites = new WeakMap<Core.Strapi, Map<string, number>>();

/** Another instance may have made this type a source, and have passed this entry already. */
export function noteWrite(strapi: Core.Strapi, uid: string, documentId: string): void {
  const writes = recentWrites.get(strapi);
  writes?.delete(`${uid} ${documentId}`);
  writes?.set(`${uid} ${documentId}`, Date.now());
}

/** It changes when an attribute is added, or is made private. */
function readableParts(strapi: Core.Strapi, source: AnySource): unknown {
  try {
    return source.toVideos ? null : planOf(strapi, source).parts;
  } catch {
    return 'misfit';
  }
}

/** All that decides which videos the entries give, but the entries. */
function hashOfSources({ strapi, settings: { sources, youtubeApiKey } }: App): string {
  const plans = sources.map((source) => readableParts(strapi, source));
  const asText = (_: string, value: unknown): unknown =>
    typeof value === 'function' ? String(value) : value;
  return sources.length
    ? hashToText(JSON.stringify([sources, plans, youtubeApiKey], asText), 12)
    : '';
}

/**
 * Syncs when the sources are not those of the last sync. An instance does so once for each change
 * that it sees itself, so two with different settings do not undo each other's work for ever.
 */
export function startBackfills(app: App & { jobs: Jobs }): void {
  const { strapi, settings, background, jobs } = app;
  const writes = new Map<string, number>();
  recentWrites.set(strapi, writes);
  let known = settings.sources;
  let wanted: string | undefined = hashOfSources(app);
  let triedAt = 0;

  async function backfill(hash: string): Promise<void> {
    if (((await readState(strapi, KEY)) ?? '') === hash) {
      if (wanted === hash) wanted = undefined;
      return;
    }
    if (Date.now() - triedAt < AFTER_FAILURE_MS) return;
    const job = await jobs.tryStart<'sync'>('sync', async (progress) => {
      // Until it ends, the videos are those of neither the old sources nor the new.
      await writeState(strapi, KEY, 'unfinished');
      const result = await syncSources(app, progress).catch(async (error) => {
        // One that somebody has cancelled is not started again.
        if (progress.signal.aborted && !background.signal.aborted) {
          await writeState(strapi, KEY, hash);
        }
        throw error;
      });
      await writeState(strapi, KEY, hash);
      return result;
    });
    if (job) triedAt = Date.now();
  }

  async function look(): Promise<void> {
    if (known !== settings.sources) {
      [known, wanted, triedAt] = [settings.sources, hashOfSources(app), 0];
      for (const [uid, documentId] of [...writes.keys()].map((key) => key.split(' '))) {
        if (sourceOf(settings, uid)) await queueEntries(strapi, uid, [documentId]);
      }
    }
    for (const [key, at] of writes) if (at < Date.now() - RECENT_MS) writes.delete(key);
    if (wanted !== undefined && isServing(strapi)) await backfill(wanted);
  }

  background.keepRunning('Watching the sources', async () => {
    for (;;) {
      await background.sleep(LOOK_MS);
      await background.start('Starting a backfill', look).ended;
    }
  });
  // A transfer brings the record of the last sync, but not what that sync noted of each entry.
  afterTransferTo(strapi, TABLE, () =>
    background.start('Starting a backfill', async () => {
      await writeState(strapi, KEY, 'transferred');
      [wanted, triedAt] = [hashOfSources(app), 0];
    })
  );
}
