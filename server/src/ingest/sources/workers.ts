import { atomically } from '../../db/transactions';
import { addTasks, finishTasks, startWorker, type Task } from '../../jobs/tasks';
import { sourceOf, type App } from '../../settings';
import { groupBy, inBatches } from '../../util/batches';
import { fromSourceEntry, toSourceEntry } from './entry-ref';
import { despiteFailures } from './failures';
import { refresh, tryLater } from './refresh';
import { relationsOf } from './relations';
import { usersOf } from './uses';

/** The entries that used it, and those that have come to link to it from its side. */
async function* entriesAround({ strapi, settings }: App, used: string): AsyncGenerator<string> {
  yield* usersOf(strapi, used);
  const { uid: type, documentId } = fromSourceEntry(used);
  for (const { uid, ...source } of settings.sources) {
    for (const { name, target, isDirect } of relationsOf(strapi, { uid, ...source })) {
      if (!isDirect || target !== type) continue;
      const where = { [name]: { documentId }, publishedAt: { $notNull: true } };
      const linking: { documentId: string }[] = await strapi.db
        .query(uid)
        .findMany({ select: ['documentId'], where });
      yield* linking.map((entry) => toSourceEntry({ uid, documentId: entry.documentId }));
    }
  }
}

async function passOn(app: App, tasks: Task[]): Promise<void> {
  const { strapi } = app;
  const entries = new Set<string>();
  for (const used of new Set(tasks.map(({ subject }) => subject))) {
    for await (const entry of entriesAround(app, used)) entries.add(entry);
  }
  for await (const batch of inBatches(entries, 1000)) {
    await atomically(strapi, () =>
      addTasks(
        strapi,
        'entry',
        batch.map((subject) => ({ subject }))
      )
    );
  }
  await finishTasks(strapi, tasks);
}

// About two hours.
const MOST_TRIES_OF_UNKNOWN = 6;

/** Another instance may have a source that this one lacks, so only a sync removes a source's videos. */
async function leaveToOthers({ strapi }: App, tasks: Task[]): Promise<void> {
  await finishTasks(strapi, tasks);
  for (const task of tasks.filter(({ tries }) => tries < MOST_TRIES_OF_UNKNOWN)) {
    await tryLater(strapi, task.subject, [task]);
  }
}

async function refreshAll(app: App, tasks: Task[]): Promise<void> {
  for (const [uid, own] of groupBy(tasks, ({ subject }) => fromSourceEntry(subject).uid)) {
    const documentIds = new Set(own.map(({ subject }) => fromSourceEntry(subject).documentId));
    if (sourceOf(app.settings, uid)) await despiteFailures(refresh, app, uid, [...documentIds]);
    else await leaveToOthers(app, own);
  }
}

/** `loadSettings` comes first, since a task may be from settings that this instance has not seen yet. */
export function startSourceWorkers(app: App, loadSettings: () => Promise<void>): void {
  startWorker(app, { kind: 'used', most: 50, work: (tasks) => passOn(app, tasks) });
  startWorker(app, {
    kind: 'entry',
    most: 20,
    work: (tasks) => loadSettings().then(() => refreshAll(app, tasks)),
  });
}
