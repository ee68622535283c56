import { AsyncLocalStorage } from 'node:async_hooks';

import { WRITES, type WriteParams } from '../../catalogue/publishing';
import { whileLocked } from '../../db/locks';
import { afterCommit } from '../../db/transactions';
import { sourceOf, type AnySource, type App } from '../../settings';
import { noteWrite } from './backfill';
import { mapEntries, unreadEntries } from './mapping';
import { reconcile } from './reconcile';
import { PUBLISHED, refresh, reserve } from './refresh';
import { hasDrafts } from './schema';
import { collectTouched, queueEntries } from './watch';

const refreshes = new AsyncLocalStorage<unknown[]>();

/** Ends when the videos have followed what `work` has committed, so that the next request sees them. */
export async function awaitingRefreshes<Result>(work: () => Promise<Result>): Promise<Result> {
  // An outer call shares its list, since the commit comes only at the end of that one.
  const started = refreshes.getStore() ?? [];
  const result = await refreshes.run(started, work);
  await Promise.all(started);
  return result;
}

/** A source without code is quick and cannot fail, so its videos change in the entry's own transaction. */
async function follow(
  app: App,
  source: AnySource,
  documentId: string,
  { action, status }: WriteParams & { action: string }
): Promise<unknown> {
  const { strapi, background } = app;
  const { uid } = source;
  const ids = [documentId];
  if (!source.toVideos) return reconcile(app, uid, ids, await mapEntries(app, source, ids));

  if (action === 'unpublish' || action === 'delete') {
    await reconcile(app, uid, ids, await unreadEntries(app, source, ids));
  }
  const publishes = action === 'publish' || status === 'published' || !hasDrafts(strapi, uid);
  await reserve(strapi, uid, ids, publishes ? PUBLISHED : undefined);
  const started = refreshes.getStore();
  return afterCommit(strapi, () => {
    const { ended } = background.start('Following an entry', () => refresh(app, uid, ids));
    started?.push(ended);
  });
}

/**
 * Added at register, outside i18n's middleware: even a draft save can change other locales'
 * published rows there. Only a write that has touched a published row is followed.
 */
export function followSources(app: App): void {
  const { strapi, settings } = app;
  strapi.documents.use(async ({ uid, action, params }, next) => {
    if (!WRITES.includes(action)) return next();
    const { documentId: given, status } = params as WriteParams;
    const source = sourceOf(settings, uid);

    async function write(): Promise<Awaited<ReturnType<typeof next>>> {
      const [result, touched] = await collectTouched(uid, async () => next());
      const documentId = String((result as WriteParams | null)?.documentId ?? given);
      noteWrite(strapi, uid, documentId);
      if (source && touched.delete(documentId)) {
        await follow(app, source, documentId, { action, status });
      }
      await queueEntries(strapi, uid, [...touched]);
      return result;
    }
    return source
      ? awaitingRefreshes(() => whileLocked(strapi, uid, given ? [String(given)] : [], write))
      : write();
  });
}
