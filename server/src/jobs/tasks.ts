import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { deleteRows, tableById } from '../db/dialect';
import { afterCommit, execute, idsOf, withDeadline } from '../db/transactions';
import type { App } from '../settings';
import { addModel } from '../strapi/database';
import { isServing } from '../util/background';
import { inBatches, yieldToRequests } from '../util/batches';

/*
 * Work that follows a commit. A task is written in the transaction that calls for it, so a rollback
 * drops it and a crash does not. Any instance may take it, and it is safe to do twice.
 */

const UID = 'plugin::video-sitemap.task';
const TABLE = 'video_sitemap_tasks';

const POLL_MS = 5000;
/** A task that is not finished by then is taken again. */
export const LEASE_MS = 60_000;
const LONGEST_DELAY_MS = 86_400_000;

export interface Task {
  id: number;
  subject: string;
  /** What the subject alone does not say. */
  detail: string | null;
  /** How often it has failed. */
  tries: number;
}

export type NewTask = Pick<Task, 'subject'> & Partial<Omit<Task, 'id'>> & { delayMs?: number };

export function addTasksModel(strapi: Core.Strapi): void {
  const types = {
    id: 'increments',
    kind: 'string',
    subject: 'string',
    detail: 'text',
    tries: 'integer',
    due: 'biginteger',
  };
  addModel(strapi, 'task', TABLE, types, [['kind', 'due'], ['subject']]);
}

const tasks = (strapi: Core.Strapi, kind: string): Knex.QueryBuilder =>
  strapi.db.getConnection(TABLE).where({ kind });

const COLUMNS = ['id', 'subject', 'detail', 'tries'];

export const delayAfter = (tries: number): number =>
  Math.min(5000 * 4 ** (tries - 1), LONGEST_DELAY_MS);

const workers = new WeakMap<Core.Strapi, Map<string, () => Promise<unknown> | undefined>>();

/** Resolves when this instance has no task of that kind left to do now. */
export const workOn = async (strapi: Core.Strapi, kind: string): Promise<unknown> =>
  workers.get(strapi)?.get(kind)?.();

export async function addTasks(strapi: Core.Strapi, kind: string, added: NewTask[]): Promise<void> {
  for await (const batch of inBatches(added, 250)) {
    const rows = batch.map(({ delayMs = 0, tries = 0, detail = null, subject }) => ({
      kind,
      subject,
      detail,
      tries,
      due: Date.now() + delayMs,
    }));
    await execute(strapi, strapi.db.getConnection(TABLE).insert(rows));
  }
  if (added.some(({ delayMs }) => !delayMs)) {
    await afterCommit(strapi, () => void workOn(strapi, kind));
  }
}

/** Due or not. */
export const tasksAbout = (
  strapi: Core.Strapi,
  kind: string,
  subjects: string[]
): Promise<Task[]> =>
  // By subject alone, or the database may choose the other index and read every task of the kind.
  execute<(Task & { kind: string })[]>(
    strapi,
    strapi.db
      .getConnection(TABLE)
      .select([...COLUMNS, 'kind'])
      .whereIn('subject', subjects)
  ).then((found) => found.filter((task) => task.kind === kind));

export const finishTasks = (strapi: Core.Strapi, done: Task[]): Promise<void> =>
  deleteRows(strapi, UID, idsOf(done));

/** Undefined when none is due. It may be empty where another instance was quicker. */
async function takeTasks(
  strapi: Core.Strapi,
  kind: string,
  most: number
): Promise<Task[] | undefined> {
  const now = Date.now();
  const due = withDeadline(tasks(strapi, kind).where('due', '<=', now));
  const found: Task[] = await due.select(COLUMNS).orderBy('due').limit(most);
  if (!found.length) return undefined;
  // By id alone: on MySQL, the other index would wait for tasks that are not committed yet.
  const stillDue = tableById(strapi, UID).whereIn('id', idsOf(found)).where('due', '<=', now);
  const taken = await withDeadline(stillDue.update({ due: now + LEASE_MS }));
  return taken ? found : [];
}

interface Worker {
  kind: string;
  /** How many tasks `work` gets at once. It finishes them itself. */
  most: number;
  work(tasks: Task[]): Promise<unknown>;
  /** For work at another server's pace, which `background.settled` does not wait for. */
  isSlow?: boolean;
  /** How long it waits first, so that a burst of tasks is one batch. */
  gatherMs?: number;
}

/** Does nothing where this kind has its worker already. */
export function startWorker(
  { strapi, background }: App,
  { kind, most, work, isSlow, gatherMs }: Worker
): void {
  if (workers.get(strapi)?.has(kind)) return;
  let running: Promise<unknown> | undefined;
  let isCalledAgain = false;

  async function drain(): Promise<void> {
    for (let isBehind = false; ;) {
      if (gatherMs && !isBehind) await background.sleep(gatherMs);
      background.signal.throwIfAborted();
      isCalledAgain = false;
      const taken = await takeTasks(strapi, kind, most);
      if (!taken && !isCalledAgain) return;
      if (taken?.length) await work(taken);
      isBehind = taken?.length === most;
      await yieldToRequests();
    }
  }

  function wake(): Promise<unknown> | undefined {
    isCalledAgain = true;
    const launch = isSlow ? background.keepRunning : background.start;
    running ??= launch(`The task "${kind}"`, () =>
      drain().finally(() => (running = undefined))
    ).ended;
    return running;
  }

  workers.set(strapi, (workers.get(strapi) ?? new Map()).set(kind, wake));
  background.keepRunning(`Waiting for the task "${kind}"`, async () => {
    for (;;) {
      await background.sleep(POLL_MS);
      if (isServing(strapi)) void wake();
    }
  });
}
