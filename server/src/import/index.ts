import { createReadStream, createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';

import { errors } from '@strapi/utils';

import { inBatches } from '../batches';
import { keyOf } from '../catalogue/derive';
import { defaultLocale } from '../catalogue/table';
import { hashToText } from '../hash';
import type { Progress } from '../jobs/jobs';
import type { ImportCounts, ImportOptions, ImportProblem } from '../public-types';
import type { Runtime } from '../runtime';
import { applyBatch, type ApplyOptions } from './apply';
import { readFile } from './file';
import { toCandidate } from './mend';
import { unreadableFile, type Candidate, type Found } from './types';
import { readUrl } from './url';

const BATCH = 100;

export interface ImportRequest extends ImportOptions, Pick<ApplyOptions, 'user'> {
  from: { file: string } | { url: string };
  onProblems(problems: ImportProblem[]): unknown;
}

/** One line of the spool. A repeat is counted, but only its problem is kept. */
type Spooled = { candidate: Candidate } | { problem: ImportProblem; isRepeat?: boolean };

export async function resolveLocale({ strapi }: Runtime, locale?: string): Promise<string> {
  if (!locale) return defaultLocale(strapi);
  if (await strapi.plugin('i18n').service('locales').findByCode(locale)) return locale;
  throw new errors.ValidationError(
    `There is no locale "${locale}". Add it under Internationalization first.`
  );
}

function createSpooler({ settings: { bases } }: Runtime): (found: Found) => Spooled {
  const seen = new Set<string>();
  return (found) => {
    if ('problem' in found) return found;
    if ('link' in found) {
      if (found.kind === 'sitemap')
        throw unreadableFile(
          'this is a sitemap index, which holds no videos. Import it by its URL.'
        );
      const message =
        'This is one page of a longer feed. To get the other pages, import it by its URL.';
      return { problem: { where: 'feed', field: null, message } };
    }
    const candidate = toCandidate(found.video, bases);
    const key = hashToText(keyOf(candidate.values, bases), 12);
    if (seen.size < seen.add(key).size) return { candidate };
    const message = 'Skipped: an earlier entry has the same page and video.';
    return { problem: { where: candidate.where, field: null, message }, isRepeat: true };
  };
}

async function* readSpool(file: string): AsyncGenerator<Spooled> {
  const input = createReadStream(file);
  try {
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  } finally {
    input.destroy();
  }
}

/** Reads everything to a spool on disk before the first write, so a broken file changes nothing. */
export async function runImport(
  runtime: Runtime,
  request: ImportRequest,
  { signal, report }: Progress<ImportCounts>
): Promise<ImportCounts> {
  const { from, publish = false, dryRun = false, user } = request;
  const options = { locale: await resolveLocale(runtime, request.locale), publish, dryRun, user };
  const counts = { found: 0, created: 0, updated: 0, unchanged: 0, published: 0 };
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'video-import-'));
  const spool = path.join(folder, 'spool');

  async function* toLines(): AsyncGenerator<string> {
    const toSpooled = createSpooler(runtime);
    const all =
      'url' in from
        ? readUrl(runtime.client, from.url, folder, signal)
        : readFile(from.file, path.join(folder, 'unpacked'));
    for await (const batch of inBatches(all, BATCH)) {
      counts.found += batch.filter((found) => 'video' in found).length;
      report(0, 0, counts);
      yield batch.map((found) => `${JSON.stringify(toSpooled(found))}\n`).join('');
    }
  }

  try {
    await pipeline(toLines, createWriteStream(spool), { signal });
    if (!counts.found)
      await request.onProblems([
        { where: 'file', field: null, message: 'No video was found in it.' },
      ]);
    for await (const batch of inBatches(readSpool(spool), BATCH)) {
      signal.throwIfAborted();
      const candidates = batch.flatMap((item) => ('candidate' in item ? item.candidate : []));
      const decisions = await applyBatch(runtime, candidates, options);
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
