import { atomically } from '../../db/transactions';
import { addFindings, clearSubjects } from '../../jobs/findings';
import { finishTasks, tasksAbout } from '../../jobs/tasks';
import type { App } from '../../settings';
import type { SyncResult } from '../../shared';
import { defaultLocale } from '../../strapi/plugins';
import { describeError } from '../../util/background';
import { linkTo, toSourceEntry } from './entry-ref';
import { addUp, noResult, tryLater, type refresh } from './refresh';

async function report(
  { strapi }: App,
  uid: string,
  documentId: string,
  error: string
): Promise<void> {
  const subject = toSourceEntry({ uid, documentId });
  const data = {
    ...linkTo(strapi, subject),
    locale: await defaultLocale(strapi),
    title: documentId,
    problems: [],
    error,
  };
  await atomically(strapi, async () => {
    const tasks = await tasksAbout(strapi, 'entry', [subject]);
    await finishTasks(strapi, tasks);
    await tryLater(strapi, subject, tasks);
    await clearSubjects(strapi, [subject]);
    await addFindings(strapi, 'sync', [{ subject, data }]);
  });
}

/** An entry whose videos cannot be written, as when a lifecycle of the app's refuses one, holds up no other. */
export async function despiteFailures(
  work: typeof refresh,
  app: App,
  uid: string,
  documentIds: string[]
): Promise<SyncResult> {
  try {
    return await app.background.retry('Following entries', () => work(app, uid, documentIds));
  } catch (error) {
    app.background.signal.throwIfAborted();
    const result = noResult();
    if (documentIds.length > 1) {
      for (const id of documentIds) addUp(result, await despiteFailures(work, app, uid, [id]));
      return result;
    }
    await report(app, uid, documentIds[0], describeError(error));
    return { ...result, entries: 1, problems: 1 };
  }
}
