import { errors } from '@strapi/utils';

import { emit } from '../events/emit';
import type { Jobs, Progress } from '../jobs/jobs';
import { readState, writeState } from '../jobs/state';
import type { AppWithClient } from '../outbound/client';
import { PLUGIN_ID, type ImportAlert, type ImportResult, type JobResults } from '../shared';
import { describeError, isServing } from '../util/background';
import { hashToText } from '../util/hash';
import type { Validators } from './files/url';
import { toImport } from './lists/request';
import { collectProblems } from './reports/problems';
import { runAndRecord } from './reports/record';

type Scheduler = AppWithClient & { jobs: Jobs };

const LONGEST_PAUSE_MS = 10_000;
// What a list means can change while its bytes do not, as when a date in it arrives.
const TRUST_UNCHANGED_MS = 86_400_000;

interface LastRead {
  validators: Validators;
  /** Of the settings that it was read under. */
  hash: string;
  at: number;
}

async function runScheduled(
  app: Scheduler,
  name: string,
  progress: Progress<JobResults['import']>
): Promise<ImportResult> {
  const { strapi, settings } = app;
  const { url, ...options } = settings.imports[name];
  const [key, hash] = [
    `read-${name}`,
    hashToText(JSON.stringify([url, options, settings.bases]), 12),
  ];
  const last = await readState<LastRead>(strapi, key);
  const holds = last?.hash === hash && Date.now() - last.at < TRUST_UNCHANGED_MS;
  const read: Partial<LastRead> = { at: Date.now(), hash };
  const request = await toImport(strapi, {
    ...options,
    name,
    from: { url },
    validators: holds ? last.validators : undefined,
    onValidators: (validators) => (read.validators = validators),
  });

  const { onLines, resultOf } = collectProblems();
  let isWaiting = false;
  const counts = await runAndRecord(app, request, {
    ...progress,
    shelf: `schedule ${name}`,
    onLines(lines) {
      onLines(lines);
      isWaiting ||= lines.some((line) => line.isWaiting);
    },
  });
  // The next run must read the list again for a video that waits on an editor.
  if (!counts.notModified) await writeState(strapi, key, isWaiting ? {} : read);
  return resultOf(counts);
}

async function alertOfFailure(app: Scheduler, name: string, error: unknown): Promise<void> {
  const { strapi, background } = app;
  if (background.signal.aborted) return;
  const alert: ImportAlert = { kind: 'import', name, message: describeError(error) };
  strapi.log.warn(`[${PLUGIN_ID}] The import "${name}" failed: ${alert.message}`);
  await emit(app, 'alert', alert);
}

/** Undefined when it is running already, on any instance, or has begun after `notSince`. */
export async function startScheduled(
  app: Scheduler,
  name: string,
  notSince?: number
): Promise<{ ended: Promise<ImportResult> } | undefined> {
  if (!Object.hasOwn(app.settings.imports, name)) {
    throw new errors.ValidationError(`The imports setting has no entry "${name}".`);
  }
  let hand: (run: Promise<ImportResult>) => void;
  const ended = new Promise<ImportResult>((resolve) => (hand = resolve));
  ended.catch((error) =>
    app.background.start('Sending an alert', () => alertOfFailure(app, name, error))
  );
  const job = await app.jobs.tryStart<'import'>(
    `import-${name}`,
    async (progress) => {
      hand(runScheduled(app, name, progress));
      // The problems are in the report, and too many for the job's state.
      return { ...(await ended), problems: undefined };
    },
    notSince
  );
  return job && { ended };
}

/** Waits for a run that is under way, which may have read the list before it changed. */
export async function runNow(app: Scheduler, name: string): Promise<ImportResult> {
  for (; ; await app.background.sleep(250)) {
    const started = await startScheduled(app, name);
    if (started) return started.ended;
  }
}

export function startSchedules(app: Scheduler): void {
  const { strapi, settings, background } = app;
  const periods = (): [string, number][] =>
    Object.entries(settings.imports).map(([name, { everyMinutes }]) => [
      name,
      everyMinutes * 60_000,
    ]);
  background.keepRunning('Schedules', async () => {
    for (;;) {
      const pause = Math.min(LONGEST_PAUSE_MS, ...periods().map(([, everyMs]) => everyMs / 4));
      await background.sleep(Math.max(pause, 250));
      if (!isServing(strapi)) continue;
      for (const [name, everyMs] of periods()) {
        background.start(`The schedule "${name}"`, () =>
          startScheduled(app, name, Date.now() - everyMs)
        );
      }
    }
  });
}
