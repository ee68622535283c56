import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import { toImport, type ImportingUser, type ImportRequest } from '../ingest/lists/request';
import { runAndRecord } from '../ingest/reports/record';
import { restoreLine } from '../ingest/reports/restore';
import { startScheduled } from '../ingest/schedules';
import type { Runtime } from '../runtime';
import { defaultLocale } from '../strapi/plugins';
import { takeFile } from '../util/scratch-files';
import { accessTo, demand } from './access';
import { readImport, readLine, readName } from './input';
import type { Controller } from './videos';

/** `publishes` is true too for a run that only takes videos down, which needs the same right. */
export function importingUser(
  { strapi }: Runtime,
  ctx: Context,
  publishes: boolean
): ImportingUser {
  const { can, keep } = accessTo(strapi, ctx);
  const { user } = ctx.state;
  const own = (locale: string): object => ({ locale, createdBy: user });
  const refusals = new Map<string, string | undefined>();
  function refusalIn(locale: string): string | undefined {
    if (!can.create(own(locale)) || !can.update(own(locale))) {
      return `To import, your role must be allowed to create and update videos in the locale ${locale}.`;
    }
    return publishes && !can.publish(own(locale))
      ? `Your role may not publish or unpublish videos in the locale ${locale}. Import them as drafts.`
      : undefined;
  }
  return {
    id: user.id,
    name: [user.firstname, user.lastname].filter(Boolean).join(' ') || user.username || user.email,
    keep,
    refusalIn: (locale) =>
      (refusals.has(locale) ? refusals : refusals.set(locale, refusalIn(locale))).get(locale),
    mayFill: (field, locale) => can.create(own(locale), field) && can.update(own(locale), field),
  };
}

/** Strapi deletes an upload when its request ends, and the job runs on. */
async function takeUpload(ctx: Context): Promise<ImportRequest['from']> {
  const [upload] = [ctx.request.files?.files ?? []].flat();
  if (!upload) throw new errors.ValidationError('Choose a file, or give a URL.');
  return { upload: await takeFile(upload.filepath), name: upload.originalFilename ?? 'upload' };
}

export const startImport: Controller<'POST /jobs/import'> = async (app, ctx) => {
  const { url, publish, dryRun, locale, name, missing, page, skipDeadFiles } = readImport(ctx);
  const options = { publish, dryRun, locale, name, missing, page, skipDeadFiles };
  const from = url ? { url } : await takeUpload(ctx);
  const dropUpload = async (): Promise<unknown> => 'upload' in from && from.upload.close();
  try {
    const user = importingUser(app, ctx, Boolean(publish) || missing === 'unpublish');
    const request = await toImport(app.strapi, { ...options, from, user });
    const refusal = user.refusalIn(request.locale);
    demand(!refusal, refusal);
    const shelf = dryRun ? 'preview' : 'admin';
    return await app.jobs.start('import', (progress) =>
      runAndRecord(app, request, { ...progress, shelf }).finally(dropUpload)
    );
  } catch (error) {
    await dropUpload();
    throw error;
  }
};

/** It runs as it would by itself, so the user needs only the rights to do the like. */
export const runSchedule: Controller<'POST /imports/schedule'> = async (app, ctx) => {
  const { name } = readName(ctx);
  const { locale, publish, missing } = app.settings.imports[name] ?? {};
  const user = importingUser(app, ctx, Boolean(publish) || missing === 'unpublish');
  const refusal = user.refusalIn(locale ?? (await defaultLocale(app.strapi)));
  demand(!refusal, refusal);
  if (!(await startScheduled(app, name))) {
    throw new errors.ApplicationError('This is already running.');
  }
};

export const restore: Controller<'POST /imports/restore'> = (app, ctx) =>
  restoreLine(app, readLine(ctx), (publishes) => importingUser(app, ctx, publishes));
