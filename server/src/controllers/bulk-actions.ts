import { errors } from '@strapi/utils';
import type { Context } from 'koa';
import { nameOf, refusalOfMany } from '../catalogue/refusal';
import { guidOf, lockVideos, versionsOf } from '../catalogue/table';
import type { App } from '../settings';
import { checkVideo, isEntrysToDo, type SourcedAction } from '../shared';
import { defaultLocale } from '../strapi/plugins';
import { groupBy } from '../util/batches';

/**
 * Runs a bulk action of the Content Manager on the videos that it can apply to, and names every one
 * that stops a publish. Call it once they are locked.
 */
export async function inBulk(
  { strapi, settings }: App,
  ctx: Context,
  { action, documentIds }: { action: SourcedAction; documentIds: string[] },
  act: () => Promise<unknown>
): Promise<unknown> {
  const body = ctx.request.body as { locale?: unknown };
  const locales: unknown[] = [
    body.locale ?? ctx.query.locale ?? (await defaultLocale(strapi)),
  ].flat();
  const rows = (await lockVideos(strapi, documentIds)).filter(
    ({ locale }) => locales.includes(locale) || locales.includes('*')
  );
  const videos = [...groupBy(rows, guidOf).values()].map(versionsOf);
  const sourced = videos.flatMap(({ draft, live }) =>
    draft?.sourceEntry && isEntrysToDo(action, Boolean(live)) ? draft : []
  );
  const others = documentIds.filter((id) => !sourced.some(({ documentId }) => documentId === id));
  if (sourced.length && !others.length) {
    throw new errors.ApplicationError(
      `${nameOf(sourced[0])} follows another entry. Edit that entry instead.`
    );
  }
  if (sourced.length) Object.assign(body, { documentIds: others });

  // Only afterwards, since the app's own middlewares may fill in what a draft lacks.
  return act().catch((error: unknown) => {
    const broken = videos
      .flatMap(({ draft }) => (draft && others.includes(draft.documentId) ? draft : []))
      .map((video) => ({ video, problems: checkVideo(video, settings.bases).problems }))
      .filter(({ problems }) => problems.length);
    throw action === 'publish' && error instanceof errors.ValidationError && broken.length > 1
      ? refusalOfMany(broken)
      : error;
  });
}
