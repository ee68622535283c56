import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

import { errors } from '@strapi/utils';

import { SAVE_BATCH } from '../../catalogue/bulk';
import type { Progress } from '../../jobs/jobs';
import { oneAtATime } from '../../jobs/state';
import type { AppWithClient } from '../../outbound/client';
import type { ImportCounts, ImportOptions, ImportProblem } from '../../shared';
import { allLocales, defaultLocale } from '../../strapi/plugins';
import { inBatches } from '../../util/batches';
import { applyBatch, type ApplyOptions } from '../apply';
import { lockMatches } from '../identify';
import { readFile } from './file';
import { remark } from './found';
import { createSpool, createSpooler } from './spool';
import { readUrl } from './url';

export interface ImportRequest extends ImportOptions, Pick<ApplyOptions, 'user'> {
  from: { file: string } | { url: string };
  onProblems(problems: ImportProblem[]): unknown;
}

export async function resolveLocale({ strapi }: AppWithClient, locale?: string): Promise<string> {
  if (!locale) return defaultLocale(strapi);
  if ((await allLocales(strapi)).some(({ code }) => code === locale)) return locale;
  throw new errors.ValidationError(
    `There is no locale "${locale}". Add it under Internationalization first.`
  );
}

/** Reads everything to a spool on disk before the first write, so a broken file changes nothing. */
export async function runImport(
  app: AppWithClient,
  request: ImportRequest,
  { signal, report }: Progress<ImportCounts>
): Promise<ImportCounts> {
  const { from, publish = false, dryRun = false, user } = request;
  const locale = await resolveLocale(app, request.locale);
  const counts = { found: 0, created: 0, updated: 0, unchanged: 0, published: 0 };
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'video-import-'));
  const spool = createSpool(folder);

  async function fillSpool(): Promise<void> {
    const toSpooled = createSpooler(locale, app.settings.bases);
    const all =
      'url' in from
        ? readUrl(app.client, from.url, folder, signal)
        : readFile(from.file, path.join(folder, 'unpacked'));
    for await (const batch of inBatches(all, SAVE_BATCH)) {
      signal.throwIfAborted();
      counts.found += batch.filter((found) => 'video' in found).length;
      report(0, 0, counts);
      await spool.add(batch.map(toSpooled));
    }
  }

  try {
    await fillSpool();
    if (!counts.found) {
      await request.onProblems([remark('file', 'No video was found in it.').problem]);
    }
    for await (const batch of spool.read()) {
      signal.throwIfAborted();
      const candidates = batch.flatMap((item) => ('candidate' in item ? item.candidate : []));
      const decisions = await oneAtATime(app.strapi, async () =>
        applyBatch(app, candidates, await lockMatches(app, candidates), { publish, dryRun, user })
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
      await request.onProblems(problems);
      report(counts.created + counts.updated + counts.unchanged, counts.found, counts);
    }
    return counts;
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}
