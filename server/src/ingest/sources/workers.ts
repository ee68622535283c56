import { atomically } from '../../db/transactions';
import { addTasks, finishTasks, startWorker, type Task } from '../../jobs/tasks';
import type { App } from '../../settings';
import { groupBy, inBatches } from '../../util/batches';
import { fromSourceEntry, toSourceEntry } from './entry-ref';
import { refresh } from './refresh';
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

async function refreshAll(app: App, tasks: Task[]): Promise<void> {
  const refs = [...new Set(tasks.map(({ subject }) => subject))].map(fromSourceEntry);
  for (const [uid, own] of groupBy(refs, (ref) => ref.uid)) {
    await app.background.retry('Following entries', () =>
      refresh(
        app,
        uid,
        own.map(({ documentId }) => documentId)
      )
    );
  }
}

export function startSourceWorkers(app: App): void {
  startWorker(app, { kind: 'used', most: 50, work: (tasks) => passOn(app, tasks) });
  startWorker(app, { kind: 'entry', most: 20, work: (tasks) => refreshAll(app, tasks) });
}
