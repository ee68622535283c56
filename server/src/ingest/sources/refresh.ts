import type { Core } from '@strapi/strapi';

import { whileLocked } from '../../db/locks';
import {
  addTasks,
  delayAfter,
  finishTasks,
  LEASE_MS,
  tasksAbout,
  type Task,
} from '../../jobs/tasks';
import { sourceOf, type AnySource, type App } from '../../settings';
import type { SyncResult } from '../../shared';
import { groupBy } from '../../util/batches';
import { toSourceEntry } from './entry-ref';
import { mapEntries } from './mapping';
import { reconcile } from './reconcile';

/** The detail of a task that a publish has left. If its mapping fails, the old videos are no longer the entry's. */
export const PUBLISHED = 'published';

const MOST_ROUNDS = 3;

export const noResult = (): SyncResult => ({
  entries: 0,
  created: 0,
  updated: 0,
  removed: 0,
  problems: 0,
});

export function addUp(total: SyncResult, more: SyncResult): SyncResult {
  for (const name of Object.keys(total) as (keyof SyncResult)[]) total[name] += more[name];
  return total;
}

/** For entries that the caller is about to refresh. A worker takes them only if the caller dies. */
export const reserve = (
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[],
  detail?: string
): Promise<void> =>
  addTasks(
    strapi,
    'entry',
    documentIds.map((documentId) => ({
      subject: toSourceEntry({ uid, documentId }),
      detail,
      delayMs: LEASE_MS,
    }))
  );

export function tryLater(strapi: Core.Strapi, subject: string, failed: Task[]): Promise<void> {
  const tries = Math.max(0, ...failed.map((task) => task.tries)) + 1;
  return addTasks(strapi, 'entry', [{ subject, tries, delayMs: delayAfter(tries) }]);
}

async function tasksOf(
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[]
): Promise<(documentId: string) => Task[]> {
  const subjectOf = (documentId: string): string => toSourceEntry({ uid, documentId });
  const bySubject = groupBy(
    await tasksAbout(strapi, 'entry', documentIds.map(subjectOf)),
    ({ subject }) => subject
  );
  return (documentId) => bySubject.get(subjectOf(documentId)) ?? [];
}

/**
 * `toVideos` runs outside any transaction, so what it was given may be out of date by the time of
 * the write. Every change leaves a task, so a task that is new means "read it again", and none
 * left means that a later reading has been written.
 */
async function refreshCoded(
  app: App,
  source: AnySource,
  documentIds: string[],
  round = 1
): Promise<SyncResult> {
  const { strapi } = app;
  const { uid } = source;
  const before = await tasksOf(strapi, uid, documentIds);
  const mapped = await mapEntries(app, source, documentIds);
  const outdated: string[] = [];
  const result = await whileLocked(strapi, uid, documentIds, async () => {
    const now = await tasksOf(strapi, uid, documentIds);
    const hasNew = (id: string): boolean =>
      now(id).some((task) => !before(id).some((seen) => seen.id === task.id));
    outdated.push(...documentIds.filter(hasNew));
    const current = documentIds.filter((id) => now(id).length && !hasNew(id));
    const entries = mapped.filter(({ documentId }) => current.includes(documentId));
    await finishTasks(strapi, current.flatMap(now));
    for (const entry of entries.filter(({ error }) => error)) {
      const tasks = now(entry.documentId);
      entry.keepsVideos = !tasks.some(({ detail }) => detail === PUBLISHED);
      await tryLater(strapi, tasks[0].subject, tasks);
    }
    return reconcile(app, uid, current, entries);
  });
  return outdated.length && round < MOST_ROUNDS
    ? addUp(result, await refreshCoded(app, source, outdated, round + 1))
    : result;
}

/** Brings the videos of these entries up to date, and finishes their tasks. With `toVideos`, each must have one. */
export async function refresh(app: App, uid: string, documentIds: string[]): Promise<SyncResult> {
  const { strapi } = app;
  const source = sourceOf(app.settings, uid);
  if (source?.toVideos) return refreshCoded(app, source, documentIds);
  const tasks = documentIds.flatMap(await tasksOf(strapi, uid, documentIds));
  // A source that was removed may have lost its table.
  return whileLocked(strapi, uid, source ? documentIds : [], async () => {
    await finishTasks(strapi, tasks);
    return reconcile(
      app,
      uid,
      documentIds,
      source ? await mapEntries(app, source, documentIds) : []
    );
  });
}

/** The same for entries that have no task. */
export async function refreshNow(
  app: App,
  uid: string,
  documentIds: string[]
): Promise<SyncResult> {
  if (sourceOf(app.settings, uid)?.toVideos) await reserve(app.strapi, uid, documentIds);
  return refresh(app, uid, documentIds);
}
