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

export interface Jobs {
  /** Refuses when one of this kind is running, on any instance. */
  start<Kind extends JobKind>(
    kind: Kind,
    work: (progress: Progress<JobResults[Kind]>) => Promise<JobResults[Kind]>
  ): Promise<Job>;
  latest(kind: JobKind): Promise<Job | null>;
  cancel(kind: JobKind): Promise<void>;
}

/** State is in the database: the next poll may reach another instance, or follow a reload. */
export function createJobs({ strapi, background }: App): Jobs {
  const save = (kind: JobKind, job: Job): Promise<void> =>
    background.retry(`Saving the ${kind} job's progress`, () =>
      writeState(strapi, `job-${kind}`, { ...job, updatedAt: Date.now() })
    );

  async function latest(kind: JobKind): Promise<Job | null> {
    const job = await readState<Job>(strapi, `job-${kind}`);
    const isDead = job?.state === 'running' && Date.now() - job.updatedAt > SILENT_TOO_LONG_MS;
    return isDead ? { ...job, state: 'interrupted' } : job;
  }

  async function beat(kind: JobKind, job: Job, stop: AbortController): Promise<void> {
    while (!stop.signal.aborted) {
      await background.sleep(HEARTBEAT_MS, stop.signal);
      await save(kind, job);
      const cancelled = await background.retry(`Reading the ${kind} job's state`, () =>
        readState(strapi, `cancel-${kind}`)
      );
      if (cancelled === job.id) stop.abort(CANCELLED);
    }
  }

  async function perform(
    kind: JobKind,
    job: Job,
    work: (progress: Progress<Job['result']>) => Promise<Job['result']>
  ): Promise<void> {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, background.signal]);
    // Work that can no longer be seen or cancelled must not go on.
    const beating = beat(kind, job, stop).catch((error) => stop.abort(error));
    const report = (done: number, total: number, result = job.result): void => {
      Object.assign(job, { done, total, result });
    };
    try {
      Object.assign(job, { result: await work({ signal, report }), state: 'done' });
    } catch (error) {
      if (background.signal.aborted) job.state = 'interrupted';
      else job.state = signal.reason === CANCELLED ? 'cancelled' : 'failed';
      if (job.state === 'failed') job.error = describeError(signal.reason ?? error);
      if (job.error && !(error instanceof errors.ApplicationError)) throw error;
    } finally {
      stop.abort();
      await beating;
      await save(kind, job);
    }
  }

  return {
    latest,
    async start(kind, work) {
      const id = randomUUID();
      const job: Job = { id, state: 'running', done: 0, total: 0, updatedAt: Date.now() };
      await oneAtATime(strapi, async () => {
        if ((await latest(kind))?.state === 'running') {
          throw new errors.ApplicationError('This is already running. Wait for it, or cancel it.');
        }
        await save(kind, job);
      });
      background.start(`The ${kind} job`, () => perform(kind, job, work));
      return job;
    },
    cancel: async (kind) => writeState(strapi, `cancel-${kind}`, (await latest(kind))?.id ?? ''),
  };
}
