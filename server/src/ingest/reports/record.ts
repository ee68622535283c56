import { endOf, type Progress } from '../../jobs/jobs';
import type { AppWithClient } from '../../outbound/client';
import { withoutSecrets, type ImportCounts, type JobResults } from '../../shared';
import type { Line } from '../lists/lines';
import { listOf, originOf, urlHashOf, type Import } from '../lists/request';
import { noCounts, runImport } from '../lists/run';
import { isRefusal } from '../types';
import { addLines, addRun, pruneRuns, saveRun, type Shelf, type StoredRun } from './store';

const KEPT_RUNS = 10;
const KEPT_PREVIEWS = 5;
const MOST_NOTE_GROUPS = 100;
const LINES_A_SAVE = 400;
const HEARTBEAT_MS = 2000;

const QUOTED_VALUES = /“[^”]*”|"[^"]*"|\d+(?:\.\d+)?/g;

/** Adds a line to the run's counts or, with a step of -1, takes it away. */
export function tally({ tallies }: StoredRun, line: Line, step = 1): void {
  const { kinds, notes } = (tallies[line.locale] ??= { kinds: {}, notes: {} });
  for (const kind of line.kinds) kinds[kind] = (kinds[kind] ?? 0) + step;
  for (const { field, message } of line.problems.filter((problem) => !isRefusal(problem))) {
    const key = `${field} ${message.replace(QUOTED_VALUES, '')}`;
    if (!notes[key] && Object.keys(notes).length === MOST_NOTE_GROUPS) continue;
    (notes[key] ??= { field, message, count: 0 }).count += step;
  }
}

interface Recording extends Progress<JobResults['import']> {
  shelf: Shelf;
  onLines?(lines: Line[]): void;
}

/** Runs an import, and keeps its report however it ends. */
export async function runAndRecord(
  app: AppWithClient,
  request: Import,
  { shelf, signal, report, onLines }: Recording
): Promise<ImportCounts> {
  const { strapi, background } = app;
  const { name, user, dryRun, locale, publish } = request;
  const run = await addRun(strapi, shelf, {
    name: withoutSecrets(name),
    from: withoutSecrets(originOf(request)),
    user: user?.name,
    userId: user?.id,
    isScheduled: shelf.startsWith('schedule'),
    startedAt: Date.now(),
    updatedAt: Date.now(),
    dryRun,
    state: 'running',
    counts: noCounts(),
    locale,
    terms: { list: listOf(request), url: urlHashOf(request), publish },
    tallies: {},
  });
  const tell = (done: number, total: number, counts = run.counts): void =>
    report(done, total, { ...(run.counts = counts), run: run.id, dryRun });
  const save = (): Promise<void> =>
    background.retry("Saving the import's report", () => saveRun(strapi, run));
  const unsaved: Line[] = [];
  async function saveLines(): Promise<void> {
    const lines = unsaved.splice(0);
    await background.retry("Saving the import's report", () => addLines(strapi, run.id, lines));
  }
  const heartbeat = setInterval(
    () => background.start("Saving the import's report", save),
    HEARTBEAT_MS
  );
  try {
    tell(0, 0);
    const counts = await runImport(app, request, {
      signal,
      report: tell,
      async onLines(lines) {
        for (const line of lines) tally(run, line);
        onLines?.(lines);
        if (unsaved.push(...lines) >= LINES_A_SAVE) await saveLines();
      },
    });
    tell(counts.found, counts.found, counts);
    run.state = 'done';
    return counts;
  } catch (error) {
    Object.assign(run, endOf(app, signal, error));
    throw error;
  } finally {
    clearInterval(heartbeat);
    // The import's own error says more than a failure to record it would.
    await saveLines()
      .then(save)
      .catch((error) => (run.state === 'done' ? Promise.reject(error) : undefined));
    background.start('Removing old reports', () =>
      pruneRuns(strapi, shelf, dryRun ? KEPT_PREVIEWS : KEPT_RUNS)
    );
  }
}
