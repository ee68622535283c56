import type { Context } from 'koa';
import { applyRestriction, demandValidChange } from '../catalogue/restrictions';
import { aliased, guidOf, videoTable } from '../catalogue/table';
import { allFound } from '../reports/search';
import { findVersions } from '../reports/listing';
import type { Runtime } from '../runtime';
import {
  RIGHTS,
  type Job,
  type RestrictionRequest,
  type RestrictionResult,
  type VideoRef,
} from '../shared';
import { groupBy, inBatches } from '../util/batches';
import { accessTo, demand } from './access';
import { readFilterOfJob, readRef, readRefs, readRestriction } from './input';
import { searchFor, type Controller } from './videos';

const NOTHING: RestrictionResult = { drafts: 0, live: 0, skipped: 0 };
const VIDEOS_A_STEP = 10;

const localesOf = ({ strapi }: Runtime, documentIds: string[]): Promise<VideoRef[]> =>
  videoTable(strapi)
    .distinct(aliased(['documentId', 'locale']))
    .whereIn('document_id', documentIds);

/** Throws unless the user may make this change at all. The function makes it where they may. */
function restricting(
  app: Runtime,
  ctx: Context,
  change: RestrictionRequest
): (refs: VideoRef[], earlier: RestrictionResult) => Promise<RestrictionResult> {
  const { can, keep } = accessTo(app.strapi, ctx);
  const { user } = ctx.state;
  demand(can.update(undefined, change.field) && (!change.applyToLive || can.publish()));
  demandValidChange(change);
  return async (refs, earlier) => {
    const wanted = change.allLocales
      ? await localesOf(
          app,
          refs.map(({ documentId }) => documentId)
        )
      : refs;
    const editable = await keep('update', wanted, change.field);
    const videos = change.applyToLive ? await keep('publish', editable) : editable;
    const skipped = earlier.skipped + wanted.length - videos.length;
    return applyRestriction(
      app,
      { ...change, videos, updatedBy: user.id },
      { ...earlier, skipped }
    );
  };
}

export const restrict: Controller<'POST /restrict'> = (app, ctx) =>
  restricting(app, ctx, readRestriction(ctx))(readRefs(ctx).videos, NOTHING);

/** Changes all that a search finds. They are gathered first, since the change may alter what it finds. */
export const restrictFound: Controller<'POST /jobs/restrict'> = async (app, ctx) => {
  const change = readRestriction(ctx);
  const apply = restricting(app, ctx, change);
  const search = await searchFor(app, ctx, readFilterOfJob(ctx).filter);
  return app.jobs.start('restrict', async ({ signal, report }) => {
    const found = groupBy(
      await allFound(app, search),
      change.allLocales ? ({ documentId }) => documentId : guidOf
    );
    let done = 0;
    let result: RestrictionResult = { ...NOTHING, userId: ctx.state.user.id };
    for await (const batch of inBatches(found.values(), VIDEOS_A_STEP)) {
      signal.throwIfAborted();
      result = await app.background.retry('Changing rights', () => apply(batch.flat(), result));
      report((done += batch.length), found.size, result);
    }
    return result;
  });
};

/** Whoever sees the feeds page sees the job, but only its user the titles in it. */
export const latestRestriction: Controller<'GET /jobs/restrict'> = async ({ jobs }, ctx) => {
  const job = (await jobs.latest('restrict')) as Job<'restrict'> | null;
  if (job?.result?.userId !== ctx.state.user.id) job?.result?.unfit?.titles.splice(0);
  return job;
};

export const cancelRestriction: Controller<'POST /jobs/restrict/cancel'> = (
  { strapi, jobs },
  ctx
) => {
  demand(accessTo(strapi, ctx).can.update());
  return jobs.cancel('restrict');
};

export const translations: Controller<'GET /translations'> = async (app, ctx) => {
  const { can, keep } = accessTo(app.strapi, ctx);
  const refs = await keep('read', await localesOf(app, [readRef(ctx).documentId]));
  return (await findVersions(app, refs)).map(({ draft, live }, at) => {
    const locale = String(refs[at].locale);
    const fields = (['loc', 'contentLoc', 'playerLoc', ...RIGHTS] as const).filter((field) =>
      can.read({ locale, createdBy: ctx.state.user }, field)
    );
    const versions = [draft ?? [], live ?? []].flat();
    return {
      locale,
      versions: versions.map((row) =>
        Object.fromEntries(fields.map((field) => [field, row[field]]))
      ),
    };
  });
};
