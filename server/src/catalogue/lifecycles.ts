import { latestVideos } from '../db/dialect';
import { idsOf } from '../db/transactions';
import type { App } from '../settings';
import { VIDEO_UID } from '../shared';
import { newDocumentId, videoQuery } from '../strapi/database';
import { inBatches } from '../util/batches';
import type { Row } from './columns';
import { derive, newStamp } from './derive';
import { rederive, REDERIVE_BATCH, restampEach } from './rederive';

/** The page hashes that a write has touched. */
export type Touched = number[] | 'all';

/** Past this many pages, remembering which costs more than checking every file. */
export const MOST_TOUCHED = 10_000;

interface Event {
  params: { data?: unknown; where?: object; select?: unknown };
  state: { ids?: number[]; touched?: Touched };
  result?: Partial<Row> | null;
}

const pagesOf = (rows: Partial<Row>[]): number[] => rows.flatMap((row) => row.pageHash ?? []);

/** Keeps the derived columns true through every kind of write, and reports what has committed. */
export function watchWrites(app: App, onCommitted: (touched: Touched) => void): void {
  const { strapi, settings } = app;

  function complete(data: Partial<Row>): Partial<Row> {
    const identity = {
      documentId: data.documentId ?? newDocumentId(strapi),
      locale: data.locale ?? null,
      // As Strapi would: a row that says nothing is published.
      publishedAt: data.publishedAt === undefined ? new Date() : data.publishedAt,
    };
    const row = { ...data, ...identity, stamp: newStamp() };
    return Object.assign(row, derive(row, settings.bases));
  }

  async function report(touched: Touched = []): Promise<void> {
    if (touched !== 'all' && !touched.length) return;
    if (!strapi.db.inTransaction()) return onCommitted(touched);
    await strapi.db.transaction(async ({ onCommit }) => onCommit(() => onCommitted(touched)));
  }

  function restamp({ params }: Event): void {
    params.data = { ...(params.data as object), stamp: newStamp() };
  }

  async function noteTouched(event: Event): Promise<void> {
    const rows = await videoQuery(strapi, event.params.where ?? {})
      .select(['pageHash'])
      .limit(MOST_TOUCHED + 1)
      .execute<Row[]>();
    event.state.touched = rows.length > MOST_TOUCHED ? 'all' : pagesOf(rows);
  }

  async function noteIds(event: Event): Promise<void> {
    event.state.ids = idsOf(await latestVideos(strapi, event.params.where ?? {}, ['id']));
  }

  async function rederiveAll(ids: number[] = []): Promise<void> {
    for await (const batch of inBatches(ids, REDERIVE_BATCH)) {
      // One update has given all its rows the same stamp.
      if (ids.length > 1) await restampEach(app, batch);
      await report(await rederive(app, batch));
    }
  }

  const hooks = {
    beforeCreate({ params }: Event) {
      params.data = complete(params.data as Row);
    },
    afterCreate: ({ params }: Event) => report(pagesOf([params.data as Row])),
    beforeCreateMany({ params }: Event) {
      if (Array.isArray(params.data)) params.data = params.data.map(complete);
    },
    afterCreateMany: ({ params }: Event) => report(pagesOf(params.data as Row[])),

    // An update holds only some fields, so the rest is derived from the row afterwards.
    async beforeUpdate(event: Event) {
      restamp(event);
      // With `select`, the result may lack the id.
      if (event.params.select) await noteIds(event);
    },
    afterUpdate: ({ state, result }: Event) => rederiveAll(result?.id ? [result.id] : state.ids),
    async beforeUpdateMany(event: Event) {
      restamp(event);
      await noteIds(event);
    },
    afterUpdateMany: ({ state }: Event) => rederiveAll(state.ids),

    // Without `select`, the deleted row comes back whole and no query is needed.
    async beforeDelete(event: Event) {
      if (event.params.select) await noteTouched(event);
    },
    afterDelete: ({ state, result }: Event) => report(state.touched ?? pagesOf([result ?? {}])),
    beforeDeleteMany: noteTouched,
    afterDeleteMany: ({ state }: Event) => report(state.touched),
  };
  strapi.db.lifecycles.subscribe({ models: [VIDEO_UID], ...hooks });
}
