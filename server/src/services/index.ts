import type { Core } from '@strapi/strapi';

import { runImport, type ImportRequest } from '../ingest/files';
import { remark } from '../ingest/files/found';
import { syncSources } from '../ingest/sources/sync';
import { unwatched } from '../jobs/jobs';
import { runtimeOf } from '../runtime';
import type {
  FeedsService,
  ImportOptions,
  ImportProblem,
  ImportResult,
  ImportService,
  SourcesService,
} from '../shared';
import { regenerate } from '../upkeep/regenerate';

interface Host {
  strapi: Core.Strapi;
}

// The result is held in memory.
const MOST_PROBLEMS = 200_000;

const untilShutdown = <Result>(strapi: Core.Strapi) =>
  unwatched<Result>(runtimeOf(strapi).background.signal);

async function importFrom(
  strapi: Core.Strapi,
  from: ImportRequest['from'],
  options?: ImportOptions
): Promise<ImportResult> {
  const problems: ImportProblem[] = [];
  let total = 0;
  function onProblems(more: ImportProblem[]): void {
    total += more.length;
    problems.push(...more.slice(0, MOST_PROBLEMS - problems.length));
  }
  const request = { ...options, from, onProblems };
  const counts = await runImport(runtimeOf(strapi), request, untilShutdown(strapi));
  const unlisted = total - problems.length;
  if (unlisted) problems.push(remark('file', `${unlisted} more problems are not listed.`).problem);
  return { ...counts, problems };
}

export const services = {
  import: ({ strapi }: Host): ImportService => ({
    importFile: (file, options) => importFrom(strapi, { file }, options),
    importUrl: (url, options) => importFrom(strapi, { url }, options),
  }),
  sources: ({ strapi }: Host): SourcesService => ({
    sync: () => syncSources(runtimeOf(strapi), untilShutdown(strapi)),
  }),
  feeds: ({ strapi }: Host): FeedsService => ({
    regenerate: () => regenerate(runtimeOf(strapi), untilShutdown(strapi)),
    settled: () => runtimeOf(strapi).background.settled(),
  }),
};
