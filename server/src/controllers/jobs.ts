import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';

import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import type { FindingsByKind, Job, JobKind, Page } from '../api';
import { groupBy } from '../batches';
import { checkAll } from '../checks';
import { resolveLocale, runImport, type ImportRequest } from '../import';
import { addFindings, clearFindings, pageOfFindings } from '../jobs/findings';
import { regenerate } from '../jobs/regenerate';
import type { ImportCounts } from '../public-types';
import type { Runtime } from '../runtime';
import { syncSources } from '../sources/sync';
import { FIELD_NAMES } from '../video/fields';
import { accessTo, demand } from './access';
import { readImport, readOffset } from './input';
import { publicBase } from './public';
import type { Controller } from './videos';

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

const startImport: Controller<Job> = async (runtime, ctx) => {
  const { strapi, jobs } = runtime;
  const { url, publish, dryRun, ...given } = readImport(ctx.request.body);
  const locale = await resolveLocale(runtime, given.locale);
  const user = importingUser(runtime, ctx, locale, publish);
  const from = url ? { url } : { file: await keepUpload(ctx) };
  const dropUpload = async (): Promise<unknown> => from.file && fs.rm(from.file, { force: true });

  let problems = 0;
  const resultOf = (counts: ImportCounts) => ({ ...counts, problems, dryRun });
  const onProblems: ImportRequest['onProblems'] = (found) => {
    problems += found.length;
    return addFindings(
      strapi,
      'import',
      found.map((data) => ({ data }))
    );
  };
  try {
    return await jobs.start('import', ({ signal, report }) =>
      clearFindings(strapi, 'import')
        .then(() =>
          runImport(
            runtime,
            { from, locale, publish, dryRun, user, onProblems },
            {
              signal,
              report: (done, total, counts) => report(done, total, counts && resultOf(counts)),
            }
          )
        )
        .then(resultOf)
        .finally(dropUpload)
    );
  } catch (error) {
    await dropUpload();
    throw error;
  }
};

export const start: Record<JobKind, Controller<Job>> = {
  import: startImport,
  regenerate: (runtime) =>
    runtime.jobs.start('regenerate', (progress) => regenerate(runtime, progress)),
  sync: (runtime) => runtime.jobs.start('sync', (progress) => syncSources(runtime, progress)),
  check(runtime, ctx) {
    const base = publicBase(runtime, ctx);
    return runtime.jobs.start('check', (progress) => checkAll(runtime, base, progress));
  },
};

export const findings: { [Kind in keyof FindingsByKind]: Controller<Page<FindingsByKind[Kind]>> } =
  {
    import: ({ strapi }, ctx) => pageOfFindings(strapi, 'import', readOffset(ctx.query).offset),
    async check({ strapi }, ctx) {
      const page = await pageOfFindings(strapi, 'check', readOffset(ctx.query).offset);
      return { ...page, items: await accessTo(strapi, ctx).keep('read', page.items) };
    },
    async sync({ strapi }, ctx) {
      const page = await pageOfFindings(strapi, 'sync', readOffset(ctx.query).offset);
      const types = [...groupBy(page.items, ({ uid }) => uid)].filter(
        ([uid]) => uid in strapi.contentTypes
      );
      const readable = await Promise.all(
        types.map(([uid, items]) => accessTo(strapi, ctx, uid).keep('read', items))
      );
      return { ...page, items: readable.flat() };
    },
  };
