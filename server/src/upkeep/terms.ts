import { isDeepStrictEqual } from 'node:util';
import type { Core } from '@strapi/strapi';
import type { Row } from '../catalogue/columns';
import { NEVER } from '../catalogue/derive';
import { restoreDates } from '../catalogue/exact-dates';
import { aliased, guidOf, VIDEO_COLUMNS, videoTable } from '../catalogue/table';
import { whileLocked } from '../db/locks';
import { announceAll } from '../events/changes';
import { filterOf } from '../feeds/filter';
import { noticesAbout } from '../feeds/notices';
import { stayOf, updateNotices } from '../feeds/takedowns';
import { oneAtATime, readState, writeState } from '../jobs/state';
import { addTasks, finishTasks, startWorker } from '../jobs/tasks';
import type { App, Settings, Terms } from '../settings';
import { VIDEO_UID } from '../shared';
import { yieldToRequests } from '../util/batches';

/* A change of settings can bring videos into a feed, change them, or take them out. Partners must hear of each. */

const KEY = 'feed-terms';
const MOST_FORMER = 5;
// By then every instance writes under the new settings.
const ALL_KNOW_MS = 30_000;
const ROWS_A_STEP = 200;

interface Recorded {
  terms: Terms;
  hasNotices: boolean;
  seekParameter?: string;
  former: NonNullable<Settings['formerTerms'][string]>;
}

type ByFeed = Record<string, Recorded | undefined>;

export async function formerTermsOf({
  strapi,
}: Pick<App, 'strapi'>): Promise<Settings['formerTerms']> {
  const recorded = Object.entries((await readState<ByFeed>(strapi, KEY)) ?? {});
  return Object.fromEntries(recorded.map(([name, feed]) => [name, feed?.former]));
}

const scanForNotices = (strapi: Core.Strapi, feed: string, change: Change): Promise<void> =>
  addTasks(
    strapi,
    'notices',
    [0, ALL_KNOW_MS].map((delayMs) => ({ subject: feed, detail: JSON.stringify(change), delayMs }))
  );

/** After writes that no lifecycle saw. */
export async function catchUp({ strapi, settings: { feeds, bases } }: App): Promise<void> {
  await announceAll(strapi);
  for (const [name, feed] of Object.entries(feeds).filter(([, { takedownDays }]) => takedownDays)) {
    const terms = { filter: filterOf(feed), bases };
    await scanForNotices(strapi, name, { old: terms, terms, until: Date.now() });
  }
}

/** For the boot and for a save. An instance that only reads the settings may have another config file. */
export function recordTerms(
  { strapi }: App,
  { bases, feeds, seekParameter }: Settings
): Promise<void> {
  return oneAtATime(strapi, async () => {
    const before = (await readState<ByFeed>(strapi, KEY)) ?? {};
    const after: ByFeed = {};
    const until = Date.now();
    for (const [name, feed] of Object.entries({ '': {} as Settings['feeds'][string], ...feeds })) {
      // As it will be read back, with no undefined keys.
      const terms: Terms = JSON.parse(JSON.stringify({ filter: filterOf(feed), bases }));
      const old = Object.hasOwn(before, name) ? before[name] : undefined;
      const isChanged = old && !isDeepStrictEqual(old.terms, terms);
      const former = isChanged
        ? [{ ...old.terms, until }, ...old.former].slice(0, MOST_FORMER)
        : (old?.former ?? []);
      const hasNotices = Boolean(feed.takedownDays);
      after[name] = { terms, hasNotices, former, seekParameter };
      if (hasNotices && (isChanged || !old?.hasNotices)) {
        await scanForNotices(strapi, name, { old: old?.terms ?? terms, terms, until });
      }
      if (!name && old && (isChanged || old.seekParameter !== seekParameter)) {
        await announceAll(strapi);
      }
    }
    if (JSON.stringify(before) !== JSON.stringify(after)) await writeState(strapi, KEY, after);
  });
}

const COLUMNS = [
  ...VIDEO_COLUMNS,
  ...aliased(['listedFrom', 'listedUntil', 'feedOrder', 'modifiedOrder', 'downloadOrder']),
];

interface Change {
  old: Terms;
  terms: Terms;
  until: number;
  /** The last id that has been dealt with. */
  after?: number;
}

/** Deals with one step of rows. Gives the last id, or undefined at the end. */
async function followChange(
  app: App,
  feed: string,
  { old, terms, until, after = 0 }: Change
): Promise<number | undefined> {
  const { strapi } = app;
  const rows = restoreDates<Row[]>(
    await videoTable(strapi)
      .select(COLUMNS)
      .where('id', '>', after)
      .orderBy('id')
      .limit(ROWS_A_STEP)
  );
  const isSame = isDeepStrictEqual(old, terms);
  const stays = rows
    .filter((row) => row.publishedAt && !(isSame && Number(row.listedUntil) === NEVER))
    .map((row) => ({ row, was: stayOf(feed, old, row), is: stayOf(feed, terms, row) }))
    .filter(({ was, is }) => (was && is ? is.until !== NEVER : (was ?? is)));
  // A notice may be left from a time when the feed had none, or from before a write by SQL.
  const noticed = new Set((await noticesAbout(strapi, rows.map(guidOf))).map(({ guid }) => guid));
  const documentIds = [
    ...stays.map(({ row }) => row),
    ...rows.filter((row) => noticed.has(guidOf(row))),
  ].map((row) => row.documentId);
  // One that was written after the change was never listed on the old terms.
  const before = stays.flatMap(({ was }) => (was && was.modified <= until ? was : []));
  if (documentIds.length) {
    await whileLocked(strapi, VIDEO_UID, documentIds, () =>
      updateNotices(app, documentIds, before)
    );
  }
  return rows.at(-1)?.id;
}

const TASK_MS = 20_000;

export function startFollowingTerms(app: App, loadSettings: () => Promise<void>): void {
  const { strapi, background } = app;
  startWorker(app, {
    kind: 'notices',
    most: 1,
    async work([task]) {
      await loadSettings();
      const change: Change = JSON.parse(String(task.detail));
      // A long scan hands its rest on as a new task, before another instance takes it for lost.
      for (
        const end = performance.now() + TASK_MS;
        performance.now() < end;
        await yieldToRequests()
      ) {
        background.signal.throwIfAborted();
        change.after = await followChange(app, task.subject, change);
        if (!change.after) break;
      }
      if (change.after) {
        await addTasks(strapi, 'notices', [
          { subject: task.subject, detail: JSON.stringify(change) },
        ]);
      }
      await finishTasks(strapi, [task]);
    },
  });
}
