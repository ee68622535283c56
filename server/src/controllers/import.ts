import type { FileHandle } from 'node:fs/promises';

import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import type { Row } from '../catalogue/columns';
import { resolveLocale, runImport, type ImportRequest } from '../ingest/files';
import { addFindings, clearFindings } from '../jobs/findings';
import type { Progress } from '../jobs/jobs';
import type { Runtime } from '../runtime';
import { FIELDS } from '../shared';
import type { Field, ImportCounts, ImportProblem, JobResults } from '../shared';
import { takeFile } from '../util/scratch-files';
import { accessTo, demand } from './access';
import { readImport } from './input';
import type { Controller } from './videos';

type Result = JobResults['import'];

function importingUser(
  { strapi }: Runtime,
  ctx: Context,
  locale: string,
  publish: boolean
): Pick<ImportRequest, 'user' | 'demandFields'> {
  const { can, keep } = accessTo(strapi, ctx);
  const { user } = ctx.state;
  const own = { locale, createdBy: user };
  demand(
    can.create(own) && can.update(own),
    'To import, your role must be allowed to create and update videos in this locale.'
  );
  demand(
    !publish || can.publish(own),
    'Your role may not publish videos in this locale. Import them as drafts.'
  );
  const mayChange = async (rows: Row[]): Promise<Row[]> =>
    keep(publish ? 'publish' : 'update', await keep('update', rows));
  function demandFields(fields: Field[]): void {
    const barred = fields.filter((field) => !can.create(own, field) || !can.update(own, field));
    const labels = barred.map((field) => FIELDS[field].label).join(', ');
    demand(!barred.length, `Nothing was imported: your role may not fill in ${labels}.`);
  }
  return { user: { id: user.id, mayChange }, demandFields };
}

/** Strapi deletes an upload when its request ends, and the job runs on. */
function takeUpload(ctx: Context): Promise<FileHandle> {
  const [upload] = [ctx.request.files?.files ?? []].flat();
  if (!upload) throw new errors.ValidationError('Choose a file, or give a URL.');
  return takeFile(upload.filepath);
}

/** The problems go to the database, where the report reads them page by page. */
async function importWithReport(
  runtime: Runtime,
  request: Omit<ImportRequest, 'onProblems'>,
  { signal, report }: Progress<Result>
): Promise<Result> {
  const more = { problems: 0, dryRun: Boolean(request.dryRun) };
  async function onProblems(problems: ImportProblem[]): Promise<void> {
    const findings = problems.map((data) => ({ data }));
    await addFindings(runtime.strapi, 'import', findings);
    more.problems += problems.length;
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
  const from = url ? { url } : { upload: await takeUpload(ctx) };
  const dropUpload = async (): Promise<void> => from.upload?.close();
  try {
    const locale = await resolveLocale(runtime, given.locale);
    const request = {
      from,
      locale,
      publish,
      dryRun,
      ...importingUser(runtime, ctx, locale, publish),
    };
    return await runtime.jobs.start('import', (progress) =>
      importWithReport(runtime, request, progress).finally(dropUpload)
    );
  } catch (error) {
    await dropUpload();
    throw error;
  }
};
