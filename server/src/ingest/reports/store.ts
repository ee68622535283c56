import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { atomically, execute } from '../../db/transactions';
import { stateOf } from '../../jobs/jobs';
import { LINE_KINDS, type LineKind, type NoteGroup, type RunSummary } from '../../shared';
import { addModel } from '../../strapi/database';
import { inBatches, yieldToRequests } from '../../util/batches';
import type { Line } from '../lists/lines';

/* The last runs of imports, and a line for each video that a run has something to say of. */

const RUN = 'plugin::video-sitemap.import-run';
const RUNS = 'video_sitemap_import_runs';
const LINES = 'video_sitemap_import_lines';

/** Each keeps its own last runs, so that a busy schedule does not push out an editor's report. */
export type Shelf = 'preview' | 'admin' | 'code' | `schedule ${string}`;

export interface Tally {
  kinds: Partial<Record<LineKind, number>>;
  notes: Record<string, NoteGroup>;
}

export interface StoredRun extends RunSummary {
  updatedAt: number;
  userId?: number;
  locale: string;
  /** What a deleted video is brought back with. */
  terms: { list: string; url: string | null; publish: boolean };
  /** By locale, since a reader may not see them all. */
  tallies: Record<string, Tally>;
}

export type StoredLine = Line & { id: number };

export function addReportModels(strapi: Core.Strapi): void {
  const common = { id: 'increments', data: 'text' };
  addModel(strapi, 'import-run', RUNS, { ...common, shelf: 'string', state: 'string' });
  const types = {
    ...common,
    run: 'integer',
    precedence: 'integer',
    kinds: 'string',
    locale: 'string',
  };
  addModel(strapi, 'import-line', LINES, types, [['run', 'precedence', 'id']]);
}

const runs = (strapi: Core.Strapi): Knex.QueryBuilder => strapi.db.getConnection(RUNS);
const lines = (strapi: Core.Strapi): Knex.QueryBuilder => strapi.db.getConnection(LINES);

const parsed = <Item>(rows: { id: number; data: string }[]): Item[] =>
  rows.map(({ id, data }) => ({ ...JSON.parse(data), id }));

export async function addRun(
  strapi: Core.Strapi,
  shelf: Shelf,
  run: Omit<StoredRun, 'id'>
): Promise<StoredRun> {
  const data = { shelf, state: run.state, data: JSON.stringify(run) };
  return { ...run, id: (await strapi.db.query(RUN).create({ data, select: ['id'] })).id };
}

/** A save that arrives after the run has ended changes nothing. */
export async function saveRun(strapi: Core.Strapi, run: StoredRun): Promise<void> {
  const data = JSON.stringify({ ...run, updatedAt: Date.now() });
  await execute(
    strapi,
    runs(strapi).where({ id: run.id, state: 'running' }).update({ state: run.state, data })
  );
}

export async function rewriteRun(strapi: Core.Strapi, run: StoredRun): Promise<void> {
  await execute(
    strapi,
    runs(strapi)
      .where({ id: run.id })
      .update({ data: JSON.stringify(run) })
  );
}

/** The newest first. */
export const findRuns = async (
  strapi: Core.Strapi,
  where: { id?: number; shelf?: Shelf }
): Promise<StoredRun[]> =>
  parsed<StoredRun>(await execute(strapi, runs(strapi).where(where).orderBy('id', 'desc'))).map(
    (run) => ({ ...run, state: stateOf(run) })
  );

export async function pruneRuns(strapi: Core.Strapi, shelf: Shelf, keep: number): Promise<void> {
  const all = await findRuns(strapi, { shelf });
  // Runs that found the list unchanged or down must not push out the last real report.
  const lastRead = all.find(({ state, counts }) => state === 'done' && !counts.notModified);
  const old = all.slice(keep).filter((run) => run.state !== 'running' && run !== lastRead);
  for (const { id: run } of old) {
    for (let ids; (ids = await lines(strapi).where({ run }).limit(1000).pluck('id')).length;) {
      await lines(strapi).whereIn('id', ids).delete();
      await yieldToRequests();
    }
    await runs(strapi).where({ id: run }).delete();
  }
}

const toRow = (line: Line): object => ({
  precedence: LINE_KINDS.indexOf(line.kinds[0]),
  kinds: line.kinds.join(' '),
  locale: line.locale,
  data: JSON.stringify(line),
});

export async function addLines(strapi: Core.Strapi, run: number, added: Line[]): Promise<void> {
  await atomically(strapi, async () => {
    for await (const batch of inBatches(added, 100)) {
      await execute(strapi, lines(strapi).insert(batch.map((line) => ({ run, ...toRow(line) }))));
    }
  });
}

export async function replaceLine(strapi: Core.Strapi, id: number, line: Line): Promise<void> {
  await execute(strapi, lines(strapi).where({ id }).update(toRow(line)));
}

export const findLine = async (
  strapi: Core.Strapi,
  run: number,
  id: number
): Promise<StoredLine | undefined> =>
  parsed<StoredLine>(await execute(strapi, lines(strapi).where({ run, id })))[0];

/** With no kind, all but those that have only notes, which the report gives in groups. */
export async function pageOfLines(
  strapi: Core.Strapi,
  { run, locales, kind }: { run: number; locales: string[]; kind?: LineKind },
  { offset, limit }: { offset: number; limit: number }
): Promise<StoredLine[]> {
  const query = lines(strapi).where({ run }).whereIn('locale', locales);
  if (kind) query.where('kinds', 'like', `%${kind}%`);
  else query.where('precedence', '<', LINE_KINDS.indexOf('noted'));
  return parsed(await query.orderBy(['precedence', 'id']).offset(offset).limit(limit));
}

export async function* allLines(strapi: Core.Strapi, run: number): AsyncGenerator<StoredLine[]> {
  for (const precedence of LINE_KINDS.keys()) {
    for (let after = 0; ; await yieldToRequests()) {
      const query = lines(strapi).where({ run, precedence }).where('id', '>', after);
      const batch = parsed<StoredLine>(await query.orderBy('id').limit(200));
      if (!batch.length) break;
      after = batch[batch.length - 1].id;
      yield batch;
    }
  }
}
