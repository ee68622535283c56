import { errors } from '@strapi/utils';

import { SAVE_BATCH } from '../../catalogue/bulk';
import { guidOf } from '../../catalogue/table';
import type { Progress } from '../../jobs/jobs';
import { oneAtATime } from '../../jobs/state';
import type { AppWithClient } from '../../outbound/client';
import type { ImportCounts } from '../../shared';
import { describeError } from '../../util/background';
import { inBatches } from '../../util/batches';
import { openSpool } from '../../util/spool';
import { refusalOf } from '../decision';
import { remark } from '../files/found';
import { NotModified } from '../files/url';
import { importRows, type Outcome, type Run } from './batch';
import { identify, Matches } from './identify';
import { lineOf, lineOfAside, type Line } from './lines';
import { findMissing, settleMissing } from './missing';
import { readList, rowsIn, type Spools } from './read';
import { listOf, urlHashOf, type Import } from './request';
import type { ListRow, Sought } from './rows';

export const noCounts = (): ImportCounts => ({
  found: 0,
  created: 0,
  updated: 0,
  unchanged: 0,
  skipped: 0,
  published: 0,
  refused: 0,
  missing: 0,
  unpublished: 0,
});

const COUNTED = {
  published: 'published',
  refused: 'refused',
  missing: 'missing',
  down: 'unpublished',
} as const;

export interface Watcher extends Progress<ImportCounts> {
  onLines(lines: Line[]): unknown;
}

async function importSpooled(
  app: AppWithClient,
  request: Import,
  spools: Spools,
  watcher: Watcher
): Promise<ImportCounts> {
  const { signal, report } = watcher;
  const { locale, publish, dryRun, user } = request;
  const counts = noCounts();
  const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => {
    signal.throwIfAborted();
    return app.background.retry('A batch of the import', () => oneAtATime(app.strapi, work));
  };
  async function tell(lines: Line[]): Promise<void> {
    for (const kind of lines.flatMap(({ kinds }) => kinds)) {
      if (kind in COUNTED) counts[COUNTED[kind as keyof typeof COUNTED]]++;
    }
    await watcher.onLines(lines);
    report(
      counts.created + counts.updated + counts.unchanged + counts.skipped,
      counts.found,
      counts
    );
  }
  const note = (message: string): Promise<void> =>
    tell([lineOfAside(remark('file', message), locale)]);

  const onFound = (found: number): void => report(0, 0, Object.assign(counts, { found }));
  const { found, hasGaps, withoutSharedId } = await readList(app, request, spools, {
    signal,
    onFound,
  });
  const isAskedDown = request.missing === 'unpublish';
  const takesDown = isAskedDown && found > 0 && !hasGaps;
  const list = { list: listOf(request), url: urlHashOf(request), takesDown };
  const run: Run = {
    app,
    ...list,
    publish,
    dryRun,
    user,
    matches: new Matches(),
    leaving: new Set(),
  };
  await identify(run, async function* (): AsyncGenerator<Sought[]> {
    for await (const batch of spools.sought.read()) {
      signal.throwIfAborted();
      yield batch.map(withoutSharedId);
    }
  });

  const missing = hasGaps ? [] : await findMissing(run, isAskedDown);
  if (!found) await note('No video was found in it.');
  if (isAskedDown && !takesDown) {
    await note('Nothing is taken down as missing, since this is not the whole list.');
  }
  if (takesDown) run.leaving = new Set(missing.map(guidOf));
  for await (const batch of inBatches(missing, SAVE_BATCH)) {
    await tell(await inTurn(() => settleMissing(run, batch)));
  }

  /** The app's own middleware may refuse to publish one video, which undoes its whole batch. */
  async function importAll(rows: ListRow[]): Promise<Outcome[]> {
    try {
      return await inTurn(() => importRows(run, rows));
    } catch (error) {
      if (!(error instanceof errors.ApplicationError)) throw error;
      if (rows.length > 1) {
        return [...(await importAll(rows.splice(0, rows.length / 2))), ...(await importAll(rows))];
      }
      const [{ candidate }] = rows;
      candidate.problems.push(refusalOf(candidate, `Not published: ${describeError(error)}`));
      return inTurn(() => importRows(run, rows));
    }
  }

  for await (const batch of spools.rows.read()) {
    const rows = rowsIn(batch).map((row) => ({ ...row, sought: withoutSharedId(row.sought) }));
    const outcomes = (await importAll(rows)).values();
    const lines = batch.flatMap((item) => {
      if ('problem' in item) {
        if (item.outcome) counts[item.outcome]++;
        return lineOfAside(item, locale);
      }
      const { value: outcome } = outcomes.next() as IteratorYieldResult<Outcome>;
      counts[outcome.decision.outcome]++;
      return lineOf(outcome, dryRun) ?? [];
    });
    await tell(lines);
  }
  return counts;
}

/** Reads the whole list, finds which video each row is, and only then writes, batch by batch. */
export async function runImport(
  app: AppWithClient,
  request: Import,
  watcher: Watcher
): Promise<ImportCounts> {
  const spools: Spools = { rows: await openSpool(), sought: await openSpool() };
  try {
    return await importSpooled(app, request, spools, watcher);
  } catch (error) {
    if (error instanceof NotModified) return { ...noCounts(), notModified: true };
    throw error;
  } finally {
    await Promise.all([spools.rows.close(), spools.sought.close()]);
  }
}
