import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';

import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import { resolveLocale, runImport, type ImportRequest } from '../ingest/files';
import { addFindings, clearFindings } from '../jobs/findings';
import type { Progress } from '../jobs/jobs';
import type { Runtime } from '../runtime';
import { FIELD_NAMES, type ImportCounts, type ImportProblem, type JobResults } from '../shared';
import { accessTo, demand } from './access';
import { readImport } from './input';
import type { Controller } from './videos';

type Result = JobResults['import'];

function importingUser(
  { strapi }: Runtime,
  ctx: Context,
  locale: string,
  publish: boolean
): ImportRequest['user'] {
  const { can, keep } = accessTo(strapi, ctx);
  const { user } = ctx.state;
  const own = { locale, createdBy: user };
  demand(
    FIELD_NAMES.every((field) => can.create(own, field) && can.update(own, field)),
    'To import, your role must be allowed to create and update every field of a Video in this locale.'
  );
  demand(
    !publish || can.publish(own),
    'Your role may not publish videos in this locale. Import them as drafts.'
  );
  return {
    id: user.id,
    mayChange: async (rows) => keep(publish ? 'publish' : 'update', await keep('update', rows)),
  };
}

/** Strapi deletes an upload when its request ends, and the job runs on. */
async function keepUpload(ctx: Context): Promise<string> {
  const [upload] = [ctx.request.files?.files ?? []].flat();
  if (!upload) throw new errors.ValidationError('Choose a file, or give a URL.');
  const kept = `${upload.filepath}-${randomUUID()}`;
  await fs.rename(upload.filepath, kept);
  return kept;
}

/** The problems go to the database, where the report reads them page by page. */
async function importWithReport(
  runtime: Runtime,
  request: Omit<ImportRequest, 'onProblems'>,
  { signal, report }: Progress<Result>
): Promise<Result> {
  const more = { problems: 0, dryRun: Boolean(request.dryRun) };
  async function onProblems(problems: ImportProblem[]): Promise<void> {
    more.problems += problems.length;
    const findings = problems.map((data) => ({ data }));
    await addFindings(runtime.strapi, 'import', findings);
  }
  const progress: Progress<ImportCounts> = {
    signal,
    report: (done, total, counts) => report(done, total, counts && { ...counts, ...more }),
  };
  await clearFindings(runtime.strapi, 'import');
  return { ...(await runImport(runtime, { ...request, onProblems }, progress)), ...more };
}

export const startImport: Controller<'POST /jobs/import'> = async (runtime, ctx) => {
  const { url, publish = false, dryRun, ...given } = readImport(ctx);
  const locale = await resolveLocale(runtime, given.locale);
  const user = importingUser(runtime, ctx, locale, publish);
  const from = url ? { url } : { file: await keepUpload(ctx) };
  const request = { from, locale, publish, dryRun, user };
  const dropUpload = async (): Promise<unknown> => from.file && fs.rm(from.file, { force: true });
  try {
    return await runtime.jobs.start('import', (progress) =>
      importWithReport(runtime, request, progress).finally(dropUpload)
    );
  } catch (error) {
    await dropUpload();
    throw error;
  }
};
