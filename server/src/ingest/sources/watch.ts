import { AsyncLocalStorage } from 'node:async_hooks';

import type { Core } from '@strapi/strapi';

import { execute, tableOf } from '../../db/transactions';
import { addTasks } from '../../jobs/tasks';
import { sourceOf, type AnySource, type App } from '../../settings';
import { FILE_UID } from '../../strapi/plugins';
import { toSourceEntry } from './entry-ref';
import { relationsOf } from './relations';
import { recordsIn, type Values } from './schema';
import { announceChange } from './uses';

/* Hears of every write to a published row that a source reads, through `strapi.db` too. */

interface Event {
  model: { uid: string };
  params: { where?: object; data?: unknown; select?: unknown };
  state: { documentIds?: string[]; lastId?: number };
  result?: Values | null;
}

interface Collection {
  uid: string;
  /** Undefined once the write is over. */
  touched?: Set<string>;
}

const collections = new AsyncLocalStorage<Collection>();

/** Gives the entries of a source whose published rows `write` has touched, and leaves them to the caller. */
export async function collectTouched<Result>(
  uid: string,
  write: () => Promise<Result>
): Promise<[Result, Set<string>]> {
  const touched = new Set<string>();
  const collection: Collection = { uid, touched };
  return [
    await collections.run(collection, write).finally(() => delete collection.touched),
    touched,
  ];
}

export const queueEntries = (
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[]
): Promise<void> =>
  addTasks(
    strapi,
    'entry',
    documentIds.map((documentId) => ({ subject: toSourceEntry({ uid, documentId }) }))
  );

export function watchSources({ strapi, settings }: App): void {
  const usedTypes = new WeakMap<AnySource[], Set<string>>();
  function isUsedType(uid: string): boolean {
    const { sources } = settings;
    const uids =
      usedTypes.get(sources) ??
      new Set(
        sources.flatMap((source) => [
          FILE_UID,
          ...relationsOf(strapi, source).map(({ target }) => target),
        ])
      );
    usedTypes.set(sources, uids);
    return uids.has(uid);
  }

  async function report(uid: string, documentIds: string[]): Promise<void> {
    if (isUsedType(uid)) {
      await announceChange(
        strapi,
        documentIds.map((documentId) => toSourceEntry({ uid, documentId }))
      );
    }
    if (!sourceOf(settings, uid)) return;
    const { uid: written, touched } = collections.getStore() ?? {};
    if (touched && written === uid) documentIds.forEach((documentId) => touched.add(documentId));
    else await queueEntries(strapi, uid, documentIds);
  }

  async function publishedWhere(uid: string, where: object = {}): Promise<string[]> {
    const rows: { documentId: string }[] = await strapi.db.query(uid).findMany({
      select: ['documentId'],
      where: { $and: [where, { publishedAt: { $notNull: true } }] },
    });
    return [...new Set(rows.map(({ documentId }) => documentId))];
  }

  async function noteRows({ model, params, state }: Event): Promise<void> {
    state.documentIds = await publishedWhere(model.uid, params.where);
  }

  /** The result tells which row it was, unless the caller has chosen its columns, or has unpublished it. */
  async function beforeOne(event: Event): Promise<void> {
    const { select, data } = event.params;
    if (select || (recordsIn(data)[0]?.publishedAt === null && !collections.getStore()?.touched)) {
      await noteRows(event);
    }
  }

  async function afterOne({ model: { uid }, params, state, result }: Event): Promise<void> {
    const own = result?.publishedAt && result.documentId ? [String(result.documentId)] : [];
    await report(uid, [...new Set([...(state.documentIds ?? []), ...own])]);
    // An upload can attach its file to an entry, with no write to that entry.
    for (const { id, __type: type } of uid === FILE_UID
      ? recordsIn(recordsIn(params.data)[0]?.related)
      : []) {
      if (sourceOf(settings, String(type))) {
        await report(String(type), await publishedWhere(String(type), { id }));
      }
    }
  }

  const afterMany = ({ model, state }: Event): Promise<void> =>
    report(model.uid, state.documentIds ?? []);

  // MySQL does not say which rows an insert has made.
  async function beforeCreateMany({ model, state }: Event): Promise<void> {
    const [{ id }] = await execute<{ id: unknown }[]>(
      strapi,
      tableOf(strapi, model.uid).max({ id: 'id' })
    );
    state.lastId = Number(id);
  }

  const hooks: Record<string, ((event: Event) => Promise<void>) | undefined> = {
    async afterCreate(event) {
      if (event.params.select) {
        event.state.documentIds = await publishedWhere(event.model.uid, {
          id: event.result?.id ?? 0,
        });
      }
      await afterOne(event);
    },
    beforeUpdate: beforeOne,
    afterUpdate: afterOne,
    beforeDelete: beforeOne,
    afterDelete: afterOne,
    beforeCreateMany,
    afterCreateMany: async ({ model, state }) =>
      report(model.uid, await publishedWhere(model.uid, { id: { $gt: state.lastId ?? 0 } })),
    beforeUpdateMany: noteRows,
    afterUpdateMany: afterMany,
    beforeDeleteMany: noteRows,
    afterDeleteMany: afterMany,
  };
  const ifWatched = (event: Event & { action: string }): Promise<void> | undefined =>
    sourceOf(settings, event.model.uid) || isUsedType(event.model.uid)
      ? hooks[event.action]?.(event)
      : undefined;
  strapi.db.lifecycles.subscribe(
    Object.fromEntries(Object.keys(hooks).map((action) => [action, ifWatched]))
  );
}
