import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';
import type { Follower, Version } from '../catalogue/lifecycles';
import { timeOfOrder } from '../catalogue/order';
import { aliased, videoTable } from '../catalogue/table';
import { atomically, execute, perTransaction, withDeadline } from '../db/transactions';
import { oneAtATime, readState, writeState } from '../jobs/state';
import { addTasks, finishTasks, startWorker } from '../jobs/tasks';
import type { App } from '../settings';
import { readField } from '../shared';
import { isServing } from '../util/background';
import { inBatches } from '../util/batches';
import { emit, startDelivering } from './emit';

/* Which pages have changed. Each is noted as a task in the transaction of its change, so none is lost. */

const PAGES_AN_EVENT = 1000;
const PAGES_A_TASK = 200;
const GATHER_MS = 700;
const LOOK_MS = 2000;
const ANNOUNCED_UNTIL = 'announced-until';

const COLUMNS = aliased(['id', 'loc', 'leftOut', 'listedFrom', 'listedUntil', 'modifiedOrder']);

const notedPages = perTransaction(() => new Set<string>());

async function notePages(strapi: Core.Strapi, rows: Version[]): Promise<void> {
  const valid = rows.filter(({ leftOut }) => leftOut !== 'broken');
  if (!valid.length) return;
  const noted = await notedPages(strapi);
  const pages = new Set(valid.map(({ loc }) => String(loc)).filter((page) => !noted.has(page)));
  for await (const batch of inBatches(pages, PAGES_A_TASK)) {
    for (const page of batch) noted.add(page);
    await addTasks(strapi, 'pages', [{ subject: 'pages', detail: JSON.stringify(batch) }]);
  }
}

function listedNow(rows: Version[]): Version[] {
  const now = Date.now();
  return rows.filter(
    ({ listedFrom, listedUntil }) => Number(listedFrom) <= now && Number(listedUntil) > now
  );
}

// One that was published with its end already past never was.
const wasListed = ({ modifiedOrder, listedFrom, listedUntil }: Version): boolean =>
  Number(listedFrom) <= Date.now() &&
  (!modifiedOrder || timeOfOrder(modifiedOrder) < Number(listedUntil));

/** A row that has just expired counts too, since it will be gone when its date is looked for. */
export const followPages =
  ({ strapi }: App): Follower =>
  async (before) =>
  (after) =>
    notePages(strapi, [...before.filter(wasListed), ...listedNow(after)]);

/** For a change that may have touched any page. */
export const announceAll = (strapi: Core.Strapi, after = 0): Promise<void> =>
  addTasks(strapi, 'all pages', [{ subject: String(after) }]);

/** The videos that went live or expired in a stretch of time, for each of the two. */
const arrivedIn = (strapi: Core.Strapi, after: number, until: number): Knex.QueryBuilder[] =>
  ['listed_from', 'listed_until'].map((column) =>
    videoTable(strapi).whereBetween(column, [after + 1, until])
  );

/** One instance at a time, from where the last left off, so dates that passed while none ran are told too. Gives how far. */
const noteDates = (strapi: Core.Strapi): Promise<number> =>
  oneAtATime(strapi, async () => {
    const now = Date.now();
    const after = await readState<number>(strapi, ANNOUNCED_UNTIL);
    if (after && after >= now) return after;
    for (const query of after ? arrivedIn(strapi, after, now) : []) {
      const ids = await execute<number[]>(strapi, query.pluck('id'));
      for await (const batch of inBatches(ids, PAGES_AN_EVENT)) {
        const rows = await execute<Version[]>(
          strapi,
          videoTable(strapi).select(COLUMNS).whereIn('id', batch)
        );
        await notePages(strapi, rows.filter(wasListed));
      }
    }
    await writeState(strapi, ANNOUNCED_UNTIL, now);
    return now;
  });

export async function startAnnouncing(app: App, loadSettings: () => Promise<void>): Promise<void> {
  const { strapi, settings, background } = app;
  startDelivering(app);
  startWorker(app, {
    kind: 'pages',
    most: 200,
    isSlow: true,
    gatherMs: GATHER_MS,
    async work(tasks) {
      // Another instance may just have saved another address or webhook.
      await loadSettings();
      const given: string[] = tasks.flatMap(({ detail }) => JSON.parse(String(detail)));
      const urls = new Set<string>();
      for await (const batch of inBatches(given, PAGES_AN_EVENT)) {
        for (const url of batch.map((page) => readField('loc', page, settings.bases))) {
          if (typeof url === 'string') urls.add(url);
        }
      }
      for await (const pages of inBatches(urls, PAGES_AN_EVENT)) {
        await emit(app, 'change', { pages });
      }
      await finishTasks(strapi, tasks);
    },
  });
  startWorker(app, {
    kind: 'all pages',
    most: 1,
    isSlow: true,
    work: ([task]) =>
      atomically(strapi, async () => {
        const step = videoTable(strapi)
          .select(COLUMNS)
          .where('id', '>', Number(task.subject))
          .orderBy('id');
        const rows = await execute<Version[]>(strapi, step.limit(2 * PAGES_AN_EVENT));
        await notePages(strapi, listedNow(rows));
        if (rows.length) await announceAll(strapi, rows[rows.length - 1].id);
        await finishTasks(strapi, [task]);
      }),
  });

  let seenUntil = (await readState<number>(strapi, ANNOUNCED_UNTIL)) ?? (await noteDates(strapi));
  async function look(): Promise<void> {
    const found = await Promise.all(
      arrivedIn(strapi, seenUntil, Date.now()).map((query) => withDeadline(query.first('id')))
    );
    if (found.some(Boolean)) seenUntil = await noteDates(strapi);
  }
  background.keepRunning('Watching dates', async () => {
    for (;;) {
      await background.sleep(LOOK_MS);
      if (isServing(strapi)) await background.keepRunning('Announcing dates', look).ended;
    }
  });
}
