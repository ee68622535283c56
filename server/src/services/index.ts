import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

import type { Core } from '@strapi/strapi';

import { runCheck } from '../checks/runs';
import { resolveLocale, toImport, type ImportRequest } from '../ingest/lists/request';
import { runImport } from '../ingest/lists/run';
import { collectProblems } from '../ingest/reports/problems';
import { runAndRecord } from '../ingest/reports/record';
import { runNow } from '../ingest/schedules';
import { syncSources } from '../ingest/sources/sync';
import { unwatched } from '../jobs/jobs';
import { exportCsv } from '../reports/export';
import { runtimeOf } from '../runtime';
import type {
  ChecksService,
  ExportService,
  FeedsService,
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

async function importFrom(strapi: Core.Strapi, given: ImportRequest): Promise<ImportResult> {
  const [app, request] = [runtimeOf(strapi), await toImport(strapi, given)];
  const { onLines, resultOf } = collectProblems();
  const watcher = { ...untilShutdown(strapi), onLines };
  // A dry run from code writes nothing at all, not even a report.
  return resultOf(
    await (request.dryRun
      ? runImport(app, request, watcher)
      : runAndRecord(app, request, { ...watcher, shelf: 'code' }))
  );
}

export const services = {
  import: ({ strapi }: Host): ImportService => ({
    importFile: (file, options) => importFrom(strapi, { ...options, from: { file } }),
    importUrl: (url, options) => importFrom(strapi, { ...options, from: { url } }),
    run: (name) => runNow(runtimeOf(strapi), name),
  }),
  export: ({ strapi }: Host): ExportService => ({
    async exportFile(file, options) {
      const locale = options?.locale && (await resolveLocale(strapi, options.locale));
      let videos = 0;
      const onVideos = (count: number): number => (videos += count);
      await pipeline(exportCsv(runtimeOf(strapi), { locale, onVideos }), createWriteStream(file));
      return { videos };
    },
  }),
  checks: ({ strapi }: Host): ChecksService => ({ run: () => runCheck(runtimeOf(strapi)) }),
  sources: ({ strapi }: Host): SourcesService => ({
    sync: () => syncSources(runtimeOf(strapi), untilShutdown(strapi)),
  }),
  feeds: ({ strapi }: Host): FeedsService => ({
    regenerate: () => regenerate(runtimeOf(strapi), untilShutdown(strapi)),
    settled: () => runtimeOf(strapi).background.settled(),
  }),
};
