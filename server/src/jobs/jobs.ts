import { randomUUID } from 'node:crypto';

import { errors } from '@strapi/utils';

import type { App } from '../settings';
import type { Job, JobKind, JobResults } from '../shared';
import { describeError } from '../util/background';
import { oneAtATime, readState, writeState } from './state';

const HEARTBEAT_MS = 500;
const SILENT_TOO_LONG_MS = 30_000;
const CANCELLED = new Error('The job was cancelled.');

/** How long work reports back, and learns that it should stop. */
export interface Progress<Result> {
  signal: AbortSignal;
  report(done: number, total: number, soFar?: Result): void;
}

export const unwatched = <Result>(signal: AbortSignal): Progress<Result> => ({
  signal,
  report() {},
});

/** Work that has stopped giving signs of life was ended with its process. */
export const stateOf = ({ state, updatedAt }: Pick<Job, 'state' | 'updatedAt'>): Job['state'] =>
  state === 'running' && Date.now() - updatedAt > SILENT_TOO_LONG_MS ? 'interrupted' : state;

/** How work ended that threw. */
export function endOf(
  { background }: App,
  signal: AbortSignal,
  error: unknown
): Pick<Job, 'state' | 'error'> {
  if (background.signal.aborted) return { state: 'interrupted' };
  if (signal.reason === CANCELLED) return { state: 'cancelled' };
  return { state: 'failed', error: describeError(signal.reason ?? error) };
}

/** One job runs in a slot at a time. Each kind is a slot, and so is each scheduled import. */
export type Slot = JobKind | `import-${string}`;

type Work<Kind extends JobKind> = (
  progress: Progress<JobResults[Kind]>
) => Promise<JobResults[Kind]>;

export interface Jobs {
  /** Refuses when one of this kind is running, on any instance. */
  start<Kind extends JobKind>(kind: Kind, work: Work<Kind>): Promise<Job>;
  /** Gives undefined when the slot is busy, or when its last job began after `notSince`. */
  tryStart<Kind extends JobKind>(
    slot: Slot,
    work: Work<Kind>,
    notSince?: number
  ): Promise<Job | undefined>;
  latest(slot: Slot): Promise<Job | null>;
  cancel(slot: Slot): Promise<void>;
}

/** State is in the database: the next poll may reach another instance, or follow a reload. */
export function createJobs(app: App): Jobs {
  const { strapi, background } = app;
  const save = (slot: Slot, job: Job): Promise<void> =>
    background.retry(`Saving the ${slot} job's progress`, () =>
      writeState(strapi, `job-${slot}`, { ...job, updatedAt: Date.now() })
    );

  async function latest(slot: Slot): Promise<Job | null> {
    const job = await readState<Job>(strapi, `job-${slot}`);
    return job && { ...job, state: stateOf(job) };
  }

  async function beat(slot: Slot, job: Job, stop: AbortController): Promise<void> {
    while (!stop.signal.aborted) {
      await background.sleep(HEARTBEAT_MS, stop.signal);
      await save(slot, job);
      const cancelled = await background.retry(`Reading the ${slot} job's state`, () =>
        readState(strapi, `cancel-${slot}`)
      );
      if (cancelled === job.id) stop.abort(CANCELLED);
    }
  }

  async function perform(
    slot: Slot,
    job: Job,
    work: (progress: Progress<Job['result']>) => Promise<Job['result']>
  ): Promise<void> {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, background.signal]);
    // Work that can no longer be seen or cancelled must not go on.
    const beating = beat(slot, job, stop).catch((error) => stop.abort(error));
    const report = (done: number, total: number, result = job.result): void => {
      Object.assign(job, { done, total, result });
    };
    try {
      const result = await work({ signal, report });
      Object.assign(job, { result: { ...job.result, ...result }, state: 'done' });
    } catch (error) {
      Object.assign(job, endOf(app, signal, error));
      if (job.error && !(error instanceof errors.ApplicationError)) throw error;
    } finally {
      stop.abort();
      await beating;
      await save(slot, job);
    }
  }

  const tryStart: Jobs['tryStart'] = async (slot, work, notSince = Infinity) => {
    const isFree = (last: Job | null): boolean =>
      last?.state !== 'running' && !(Number(last?.startedAt) > notSince);
    if (!isFree(await latest(slot))) return undefined;
    const [id, startedAt] = [randomUUID(), Date.now()];
    const job: Job = { id, state: 'running', done: 0, total: 0, startedAt, updatedAt: startedAt };
    const isOurs = await oneAtATime(
      strapi,
      async () => isFree(await latest(slot)) && save(slot, job).then(() => true)
    );
    if (!isOurs) return undefined;
    background.start(`The ${slot} job`, () => perform(slot, job, work));
    return job;
  };

  return {
    latest,
    tryStart,
    async start(kind, work) {
      const job = await tryStart(kind, work);
      if (job) return job;
      throw new errors.ApplicationError('This is already running. Wait for it, or cancel it.');
    },
    cancel: async (slot) => writeState(strapi, `cancel-${slot}`, (await latest(slot))?.id ?? ''),
  };
}
