import { latestVideos } from '../db/dialect';
import { afterCommit, idsOf, perTransaction } from '../db/transactions';
import type { App } from '../settings';
import { FIELD_NAMES, toTime, VIDEO_UID, type Unchecked } from '../shared';
import { afterTransferTo, newDocumentId, videoQuery } from '../strapi/database';
import { inBatches } from '../util/batches';
import { PLACEMENT, recordChangeOfAll, recordChanges, type Placement } from './changes';
import { TABLE, type Row } from './columns';
import { asEarlier, derive, newStamp } from './derive';
import { addExactDates, readBack } from './exact-dates';
import type { Earlier } from './modified';
import { rederive, REDERIVE_BATCH, restampEach } from './rederive';
import { guidOf } from './table';

/** The page hashes that a write has touched. */
export type Touched = number[] | 'all';

/** Past this many pages, remembering which costs more than checking every file. */
export const MOST_TOUCHED = 10_000;

// A new row's `publishedAt` says when its file changed, unless it is further than this from now.
const JUST_NOW_MS = 10_000;

const INPUTS = ['documentId', 'locale', 'publishedAt', ...FIELD_NAMES] as const;

const VERSION = [
  'id',
  'documentId',
  'locale',
  'loc',
  'leftOut',
  'itemHashes',
  'modifiedOrder',
  'feedOrder',
  ...PLACEMENT,
] as const;

/** The least that is read of a published row before a write. One that is already deleted is whole. */
export type Version = Pick<Row, (typeof VERSION)[number]>;

/** Hears of each write inside its transaction: of the published rows that it is about to change, and then of those that it has left. */
export type Follower = (before: Version[]) => Promise<(after: Version[]) => Promise<void>>;

export interface Listeners {
  followers: Follower[];
  /** For a write that no lifecycle saw. */
  onUnseen(): Promise<void>;
  onCommitted(touched: Touched): void;
}

// Strapi publishes by deleting the published row and creating another.
const replacedRows = perTransaction(() => new Map<string, Row>());

const toVersion = (row: Row): Version =>
  Object.fromEntries(VERSION.map((name) => [name, row[name]])) as Version;

const publishedIn = <Some extends Partial<Row>>(rows: Some[]): Some[] =>
  rows.filter(({ publishedAt }) => publishedAt);

interface Event {
  params: { data?: unknown; where?: object; select?: unknown };
  state: { before?: Version[]; tell?(after: Version[]): Promise<void>; inputs?: unknown[][] };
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
export function watchWrites(app: App, { followers, onUnseen, onCommitted }: Listeners): void {
  const { strapi } = app;

  async function earlierVersions(): Promise<
    (row: Pick<Row, 'documentId' | 'locale'>) => Earlier | undefined
  > {
    const replaced = await replacedRows(strapi);
    return (row) => {
      const earlier = replaced.get(guidOf(row));
      return earlier && asEarlier(earlier);
    };
  }

  async function follow(before: Version[]): Promise<(after: Version[]) => Promise<void>> {
    const tells: Awaited<ReturnType<Follower>>[] = [];
    for (const follower of followers) tells.push(await follower(publishedIn(before)));
    return async (after) => {
      for (const tell of tells) await tell(publishedIn(after));
    };
  }

  function complete(
    data: Partial<Row>,
    earlierOf: (row: Row) => Earlier | undefined
  ): Partial<Row> {
    const row: Record<string, unknown> & Partial<Row> = addExactDates({
      ...data,
      documentId: data.documentId ?? newDocumentId(strapi),
      locale: data.locale ?? null,
      // As Strapi would: a row that says nothing is published.
      publishedAt: data.publishedAt === undefined ? new Date() : data.publishedAt,
      stamp: newStamp(),
      listedFrom: undefined,
    });
    // A column that is left out is null too, and costs the insert nothing.
    for (const [name, value] of Object.entries(derive(row as Row, earlierOf(row as Row)))) {
      row[name] = value ?? undefined;
    }
    return row;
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

  async function rederiveAll(
    ids: number[],
    earlierOf: (row: Row) => Earlier | undefined
  ): Promise<Version[]> {
    const after: Version[] = [];
    for await (const batch of inBatches(ids, REDERIVE_BATCH)) {
      // One update has given all its rows the same stamp.
      if (ids.length > 1) await restampEach(strapi, batch);
      const { placements, rows } = await rederive(strapi, batch, earlierOf);
      await report(placements);
      after.push(...publishedIn(rows).map(toVersion));
    }
    return after;
  }

  async function beforeCreate(event: Event): Promise<void> {
    const earlierOf = await earlierVersions();
    const { data } = event.params;
    event.params.data = Array.isArray(data)
      ? data.map((row) => complete(row, earlierOf))
      : complete(data as Row, earlierOf);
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
    const isUnsure = new Set(unsure);
    let after: Version[] = rows.filter((row) => !isUnsure.has(row));
    for await (const batch of inBatches(unsure, REDERIVE_BATCH)) {
      const versionOf = (row: Row): string => `${guidOf(row)} ${!row.publishedAt}`;
      const wanted = new Set(batch.map(versionOf));
      const query = videoQuery(strapi, { documentId: batch.map(({ documentId }) => documentId) });
      const stored = await query
        .select(['id', 'documentId', 'locale', 'publishedAt'])
        .execute<Row[]>();
      const ids = idsOf(stored.filter((row) => wanted.has(versionOf(row))));
      after = after.concat(await rederiveAll(ids, await earlierVersions()));
    }
    await (
      await follow([])
    )(after);
  }

  async function noteBefore({ state }: Event, where: object): Promise<void> {
    state.before = await latestVideos<Version>(strapi, where, [...VERSION]);
    state.tell = await follow(state.before);
  }

  async function beforeUpdate(event: Event): Promise<void> {
    const { params } = event;
    params.data = addExactDates({ ...(params.data as Unchecked), stamp: newStamp() });
    await noteBefore(event, params.where ?? {});
    // A row of format 1 first gets the hashes of what it says now, to compare with afterwards.
    const unhashed = publishedIn(event.state.before ?? []).filter(({ itemHashes }) => !itemHashes);
    for await (const batch of inBatches(unhashed, REDERIVE_BATCH)) {
      await rederive(strapi, idsOf(batch), asEarlier);
    }
  }

  // An update holds only some fields, so the rest is derived from the row afterwards.
  async function afterUpdate({ state: { before = [], tell } }: Event): Promise<void> {
    const after = await rederiveAll(idsOf(before), (row) => row);
    await tell?.(after);
  }

  const beforeDeleteMany = (event: Event): Promise<void> =>
    noteBefore(event, { $and: [event.params.where ?? {}, { publishedAt: { $notNull: true } }] });

  async function afterDelete({ state, result }: Event): Promise<void> {
    const whole = state.before ? [] : publishedIn([result ?? {}] as Row[]);
    for (const row of whole) (await replacedRows(strapi)).set(guidOf(row), row);
    const { before = whole, tell = await follow(whole) } = state;
    await (before.length > MOST_TOUCHED ? reportAll() : report(before));
    await tell([]);
  }

  const hooks = {
    beforeCreate,
    afterCreate,
    beforeCreateMany: beforeCreate,
    afterCreateMany: afterCreate,
    beforeUpdate,
    afterUpdate,
    beforeUpdateMany: beforeUpdate,
    afterUpdateMany: afterUpdate,
    // Without `select`, the deleted row comes back whole and no query is needed.
    async beforeDelete(event: Event) {
      if (event.params.select) await beforeDeleteMany(event);
    },
    afterDelete,
    beforeDeleteMany,
    afterDeleteMany: afterDelete,
  };
  strapi.db.lifecycles.subscribe({ models: [VIDEO_UID], ...hooks });
  afterTransferTo(strapi, TABLE, () =>
    app.background.start('Following a transfer', () => reportAll().then(onUnseen))
  );
}
