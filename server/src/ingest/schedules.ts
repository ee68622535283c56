import { errors } from '@strapi/utils';

import { emit } from '../events/emit';
import type { Jobs, Progress } from '../jobs/jobs';
import { startAwaited, whenFree, type Schedule, type Started } from '../jobs/schedules';
import { readState, writeState } from '../jobs/state';
import type { AppWithClient } from '../outbound/client';
import {
  PLUGIN_ID,
  type Alert,
  type ImportProblem,
  type ImportResult,
  type JobResults,
} from '../shared';
import { describeError } from '../util/background';
import { hashToText } from '../util/hash';
import type { Validators } from './files/url';
import { toImport } from './lists/request';
import { collectProblems } from './reports/problems';
import { runAndRecord } from './reports/record';

type Scheduler = AppWithClient & { jobs: Jobs };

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
  const alert: Alert = { kind: 'import', name, message: describeError(error) };
  strapi.log.warn(`[${PLUGIN_ID}] The import "${name}" failed: ${alert.message}`);
  await emit(app, 'alert', alert);
}

/** Undefined when it is running already, on any instance, or has begun after `notSince`. */
export async function startScheduled(
  app: Scheduler,
  name: string,
  notSince?: number
): Promise<Started<ImportResult>> {
  if (!Object.hasOwn(app.settings.imports, name)) {
    throw new errors.ValidationError(`The imports setting has no entry "${name}".`);
  }
  // The problems are in the report, and too many for the job's state.
  let problems: ImportProblem[] = [];
  const started = await startAwaited<'import'>(
    app.jobs,
    `import-${name}`,
    async (progress) => {
      const { problems: found, ...counts } = await runScheduled(app, name, progress);
      problems = found;
      return counts;
    },
    notSince
  );
  const ended = started?.ended.then((counts) => ({ ...counts, problems }));
  ended?.catch((error) =>
    app.background.start('Sending an alert', () => alertOfFailure(app, name, error))
  );
  return ended && { ended };
}

export const runNow = (app: Scheduler, name: string): Promise<ImportResult> =>
  whenFree(app, () => startScheduled(app, name));

export const importSchedules = (app: Scheduler): Schedule[] =>
  Object.entries(app.settings.imports).map(([name, { everyMinutes }]) => ({
    name,
    everyMs: everyMinutes * 60_000,
    start: (notSince) => startScheduled(app, name, notSince),
  }));
