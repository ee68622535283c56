import type { Core } from '@strapi/strapi';

import { runImport, type ImportRequest } from '../ingest/files';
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

const untilShutdown = <Result>(strapi: Core.Strapi) =>
  unwatched<Result>(runtimeOf(strapi).background.signal);

async function importFrom(
  strapi: Core.Strapi,
  from: ImportRequest['from'],
  options?: ImportOptions
): Promise<ImportResult> {
  const problems: ImportProblem[] = [];
  const onProblems = (more: ImportProblem[]): number => problems.push(...more);
  const request = { ...options, from, onProblems };
  return { ...(await runImport(runtimeOf(strapi), request, untilShutdown(strapi))), problems };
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
  }),
};
