import type { App } from '../settings';
import type { JobKind, JobResults } from '../shared';
import { isServing } from '../util/background';
import type { Jobs, Progress, Slot } from './jobs';

/* Jobs that a timer starts, or that code starts and waits for. */

const LONGEST_PAUSE_MS = 10_000;

export interface Schedule {
  name: string;
  everyMs: number;
  /** Does nothing where its job has begun after `notSince`, on any instance. */
  start(notSince: number): Promise<unknown>;
}

/** `schedules` is asked each time, as the settings may have changed. */
export function keepSchedules({ strapi, background }: App, schedules: () => Schedule[]): void {
  background.keepRunning('Schedules', async () => {
    for (;;) {
      const pause = Math.min(LONGEST_PAUSE_MS, ...schedules().map(({ everyMs }) => everyMs / 4));
      await background.sleep(Math.max(pause, 250));
      if (!isServing(strapi)) continue;
      for (const { name, everyMs, start } of schedules()) {
        background.start(`The schedule "${name}"`, () => start(Date.now() - everyMs));
      }
    }
  });
}

/** Undefined when the job could not start. */
export type Started<Result> = { ended: Promise<Result> } | undefined;

export async function startAwaited<Kind extends JobKind>(
  jobs: Jobs,
  slot: Slot,
  work: (progress: Progress<JobResults[Kind]>) => Promise<JobResults[Kind]>,
  notSince?: number
): Promise<Started<JobResults[Kind]>> {
  let hand: (run: ReturnType<typeof work>) => void;
  const ended = new Promise<JobResults[Kind]>((resolve) => (hand = resolve));
  const job = await jobs.tryStart<Kind>(
    slot,
    (progress) => (hand(work(progress)), ended),
    notSince
  );
  return job && { ended };
}

/** Waits for a run that is under way, which may have read its input before that changed. */
export async function whenFree<Result>(
  { background }: App,
  start: () => Promise<Started<Result>>
): Promise<Result> {
  for (; ; await background.sleep(250)) {
    const started = await start();
    if (started) return started.ended;
  }
}
