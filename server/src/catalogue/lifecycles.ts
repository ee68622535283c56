import { latestVideos } from '../db/dialect';
import { afterCommit, idsOf } from '../db/transactions';
import type { App } from '../settings';
import { FIELD_NAMES, toTime, VIDEO_UID, type Unchecked } from '../shared';
import { afterTransferTo, newDocumentId, videoQuery } from '../strapi/database';
import { inBatches } from '../util/batches';
import { PLACEMENT, recordChangeOfAll, recordChanges, type Placement } from './changes';
import { TABLE, type Row } from './columns';
import { derive, newStamp } from './derive';
import { addExactDates, readBack } from './exact-dates';
import { rederive, REDERIVE_BATCH, restampEach } from './rederive';
import { guidOf } from './table';

/** The page hashes that a write has touched. */
export type Touched = number[] | 'all';

/** Past this many pages, remembering which costs more than checking every file. */
export const MOST_TOUCHED = 10_000;

// A new row's `publishedAt` says when its file changed, unless it is further than this from now.
const JUST_NOW_MS = 10_000;

const INPUTS = ['documentId', 'locale', 'publishedAt', ...FIELD_NAMES] as const;

interface Event {
  params: { data?: unknown; where?: object; select?: unknown };
  state: { ids?: number[]; deleted?: Placement[]; inputs?: unknown[][] };
  result?: Partial<Row> | null;
}

export const pagesOf = (rows: Partial<Placement>[]): number[] =>
  rows.flatMap((row) => row.pageHash ?? []);

const rowsIn = ({ params }: Event): Row[] => [params.data].flat() as Row[];

/** All that `derive` reads of a row. A list may be changed in place, so it is given as text. */
const inputsOf = (row: Row): unknown[] =>
  INPUTS.map((name) =>
    row[name] && typeof row[name] === 'object' ? JSON.stringify(row[name]) : row[name]
  );

function isBackdated({ publishedAt }: Row): boolean {
  const time = publishedAt ? toTime(publishedAt) : NaN;
  return time > 0 && Math.abs(Date.now() - readBack(time)) > JUST_NOW_MS;
}

/** Keeps the derived columns true through every kind of write, and reports what has committed. */
export function watchWrites(app: App, onCommitted: (touched: Touched) => void): void {
  const { strapi } = app;

  function complete(data: Partial<Row>): Partial<Row> {
    const row = Object.assign({}, data, {
      documentId: data.documentId ?? newDocumentId(strapi),
      locale: data.locale ?? null,
      // As Strapi would: a row that says nothing is published.
      publishedAt: data.publishedAt === undefined ? new Date() : data.publishedAt,
      stamp: newStamp(),
      listedFrom: null,
    });
    return addExactDates(Object.assign(row, derive(row)));
  }

  async function report(touched: Partial<Placement>[], changed = touched): Promise<void> {
    await recordChanges(strapi, changed);
    const pages = pagesOf(touched);
    if (pages.length) await afterCommit(strapi, () => onCommitted(pages));
  }

  async function reportAll(): Promise<void> {
    await recordChangeOfAll(app);
    await afterCommit(strapi, () => onCommitted('all'));
  }

  async function rederiveAll(ids: number[] = []): Promise<void> {
    for await (const batch of inBatches(ids, REDERIVE_BATCH)) {
      // One update has given all its rows the same stamp.
      if (ids.length > 1) await restampEach(strapi, batch);
      await report(await rederive(strapi, batch));
    }
  }

  function beforeCreate(event: Event): void {
    const { data } = event.params;
    event.params.data = Array.isArray(data) ? data.map(complete) : complete(data as Row);
    event.state.inputs = rowsIn(event).map(inputsOf);
  }

  /** Derives again from the table where the app's lifecycles changed a row after ours. Also where
   * it seemed broken: Strapi may have stored a valid date from text that the rules refuse. */
  async function afterCreate(event: Event): Promise<void> {
    const rows = rowsIn(event);
    await report(rows, rows.filter(isBackdated));
    const unsure = rows.filter(
      (row, at) =>
        row.leftOut === 'broken' ||
        inputsOf(row).some((input, index) => input !== event.state.inputs?.[at][index])
    );
    for await (const batch of inBatches(unsure, REDERIVE_BATCH)) {
      const versionOf = (row: Row): string => `${guidOf(row)} ${!row.publishedAt}`;
      const wanted = new Set(batch.map(versionOf));
      const query = videoQuery(strapi, { documentId: batch.map(({ documentId }) => documentId) });
      const stored = await query
        .select(['id', 'documentId', 'locale', 'publishedAt'])
        .execute<Row[]>();
      await rederiveAll(idsOf(stored.filter((row) => wanted.has(versionOf(row)))));
    }
  }

  function restamp({ params }: Event): void {
    params.data = addExactDates({ ...(params.data as Unchecked), stamp: newStamp() });
  }

  async function noteIds({ params, state }: Event): Promise<void> {
    state.ids = idsOf(await latestVideos(strapi, params.where ?? {}, ['id']));
  }

  async function noteDeleted({ params, state }: Event): Promise<void> {
    const query = videoQuery(strapi, params.where ?? {}).select(PLACEMENT);
    state.deleted = await query.limit(MOST_TOUCHED + 1).execute<Row[]>();
  }

  async function afterDelete({ state, result }: Event): Promise<void> {
    const deleted = state.deleted ?? [result ?? {}];
    await (deleted.length > MOST_TOUCHED ? reportAll() : report(deleted));
  }

  const hooks = {
    beforeCreate,
    afterCreate,
    beforeCreateMany: beforeCreate,
    afterCreateMany: afterCreate,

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
      if (event.params.select) await noteDeleted(event);
    },
    afterDelete,
    beforeDeleteMany: noteDeleted,
    afterDeleteMany: afterDelete,
  };
  strapi.db.lifecycles.subscribe({ models: [VIDEO_UID], ...hooks });
  afterTransferTo(strapi, TABLE, () => app.background.start('Following a transfer', reportAll));
}
