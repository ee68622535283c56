import type { FileHandle } from 'node:fs/promises';

import { errors } from '@strapi/utils';

import { SAVE_BATCH } from '../../catalogue/bulk';
import type { Progress } from '../../jobs/jobs';
import { oneAtATime } from '../../jobs/state';
import type { AppWithClient } from '../../outbound/client';
import { FIELD_NAMES } from '../../shared';
import type { Field, ImportCounts, ImportOptions, ImportProblem } from '../../shared';
import { allLocales, defaultLocale } from '../../strapi/plugins';
import { inBatches } from '../../util/batches';
import { openScratchFile } from '../../util/scratch-files';
import { applyBatch, type ApplyOptions } from '../apply';
import type { Decision } from '../decide';
import { lockMatches } from '../identify';
import type { Placed } from '../types';
import { readFile, readPath } from './file';
import { MOST_ENTRIES, remark, tooManyEntries, type Found } from './found';
import { candidatesIn, createSpool, createSpooler } from './spool';
import { readUrl } from './url';

export interface ImportRequest extends ImportOptions, Pick<ApplyOptions, 'user'> {
  from: { file: string } | { upload: FileHandle } | { url: string };
  /** Throws unless the user may write these fields, which are those that the file gives. */
  demandFields?(fields: Field[]): void;
  onProblems(problems: ImportProblem[]): unknown;
}

export async function resolveLocale({ strapi }: AppWithClient, locale?: string): Promise<string> {
  if (!locale) return defaultLocale(strapi);
  if ((await allLocales(strapi)).some(({ code }) => code === locale)) return locale;
  throw new errors.ValidationError(
    `There is no locale "${locale}". Add it under Internationalization first.`
  );
}

function read(
  app: AppWithClient,
  from: ImportRequest['from'],
  signal: AbortSignal
): AsyncIterable<Found> {
  if ('url' in from) return readUrl(app.client, from.url, signal);
  return 'upload' in from ? readFile(from.upload) : readPath(from.file);
}

/** Reads everything to a spool on disk before the first write, so a broken file changes nothing. */
export async function runImport(
  app: AppWithClient,
  request: ImportRequest,
  { signal, report }: Progress<ImportCounts>
): Promise<ImportCounts> {
  const { from, publish = false, dryRun = false, user } = request;
  const locale = await resolveLocale(app, request.locale);
  const { retry } = app.background;
  const counts = { found: 0, created: 0, updated: 0, unchanged: 0, published: 0 };
  const scratch = await openScratchFile();
  const spool = createSpool(scratch);

  async function fillSpool(): Promise<void> {
    const toSpooled = createSpooler(locale, app.settings.bases);
    const given = new Set<string>();
    let entries = 0;
    for await (const batch of inBatches(read(app, from, signal), SAVE_BATCH)) {
      signal.throwIfAborted();
      if ((entries += batch.length) > MOST_ENTRIES) throw tooManyEntries();
      counts.found += batch.filter((found) => 'video' in found).length;
      report(0, 0, counts);
      const spooled = batch.map(toSpooled);
      for (const { values, standIns } of candidatesIn(spooled)) {
        for (const field of FIELD_NAMES) {
          if ((values[field] ?? standIns[field]) !== undefined) given.add(field);
        }
      }
      await spool.add(spooled);
    }
    request.demandFields?.(FIELD_NAMES.filter((field) => given.has(field)));
  }

  async function apply(candidates: Placed[]): Promise<Decision[]> {
    const rows = await lockMatches(app, candidates);
    return applyBatch(app, candidates, rows, { publish, dryRun, user });
  }

  try {
    await fillSpool();
    if (!counts.found) {
      await request.onProblems([remark('file', 'No video was found in it.').problem]);
    }
    for await (const batch of spool.read()) {
      signal.throwIfAborted();
      const decisions = await retry('A batch of the import', () =>
        oneAtATime(app.strapi, () => apply(candidatesIn(batch)))
      );
      const problems = batch.flatMap((item) => {
        if ('problem' in item) {
          if (item.isRepeat) counts.unchanged++;
          return item.problem;
        }
        const [decision] = decisions.splice(0, 1);
        counts[decision.outcome]++;
        if (decision.publish) counts.published++;
        return [...item.candidate.problems, ...decision.problems];
      });
      await retry("Saving the import's report", async () => request.onProblems(problems));
      report(counts.created + counts.updated + counts.unchanged, counts.found, counts);
    }
    return counts;
  } finally {
    await scratch.close();
  }
}
