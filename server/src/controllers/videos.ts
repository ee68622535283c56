import type { Context } from 'koa';

import { applyRestriction } from '../catalogue/restrictions';
import { describeLink } from '../ingest/providers/links';
import { resetOverride } from '../ingest/sources/reset';
import { videosOfEntry } from '../reports/sources';
import { sourceOf } from '../settings';
import { linkTo } from '../ingest/sources/entry-ref';
import { pageOfFindings } from '../jobs/findings';
import { pageOfGroup } from '../reports/groups';
import { describeVideos } from '../reports/listing';
import { previewOf } from '../reports/preview';
import type { Runtime } from '../runtime';
import { VIDEO_UID, type ListedVideo, type OutputOf, type Route, type VideoRef } from '../shared';
import { groupBy } from '../util/batches';
import { accessTo, demand } from './access';
import {
  readEntry,
  readGroup,
  readOffset,
  readOverride,
  readRef,
  readRestriction,
  readUrl,
  readValues,
} from './input';

/** What it gives is sent as `{ data }`. */
export type Controller<Name extends Route> = (
  app: Runtime,
  ctx: Context
) => Promise<OutputOf<Name>>;

export async function describeReadable(
  app: Runtime,
  ctx: Context,
  refs: VideoRef[]
): Promise<ListedVideo[]> {
  const access = accessTo(app.strapi, ctx);
  const videos = await describeVideos(app, await access.keep('read', refs));
  return access.can.read(undefined, 'title')
    ? videos
    : videos.map((video) => ({ ...video, title: null }));
}

export const preview: Controller<'POST /preview'> = async (app, ctx) => {
  const { values, ...ref } = readValues(ctx);
  const [readable] = await accessTo(app.strapi, ctx).keep('read', [ref]);
  return previewOf(app, readable ?? { ...ref, documentId: 'new' }, values);
};

export const source: Controller<'GET /source'> = async ({ strapi }, ctx) => {
  const where = { documentId: readRef(ctx).documentId };
  const row = await strapi.db.query(VIDEO_UID).findOne({ select: ['sourceEntry'], where });
  return row?.sourceEntry ? linkTo(strapi, row.sourceEntry) : null;
};

/** For whoever may read the entry, with or without rights on videos. */
export const entry: Controller<'GET /entry'> = async (app, ctx) => {
  const ref = readEntry(ctx);
  if (!sourceOf(app.settings, ref.uid)) return null;
  const access = accessTo(app.strapi, ctx, ref.uid);
  demand(access.can.read() || access.can.create());
  const [readable] = ref.documentId ? await access.keep('read', [ref]) : [];
  return readable ? videosOfEntry(app, readable) : { videos: [], unmade: [] };
};

export const reset: Controller<'POST /reset'> = async (app, ctx) => {
  const { field, ...video } = readOverride(ctx);
  const { can, keep } = accessTo(app.strapi, ctx);
  const [allowed] = await keep('publish', await keep('update', [video]));
  demand(
    Boolean(allowed) && can.update(undefined, field),
    'To reset a field, your role must be allowed to change it and to publish.'
  );
  await resetOverride(app, video, field);
};

export const link: Controller<'POST /link'> = (app, ctx) => {
  const { can } = accessTo(app.strapi, ctx);
  demand(can.create() || can.update());
  return describeLink(app, readUrl(ctx).url);
};

export const restrict: Controller<'POST /restrict'> = async (app, ctx) => {
  const change = readRestriction(ctx);
  const access = accessTo(app.strapi, ctx);
  demand(
    access.can.update(undefined, change.field) && (!change.applyToLive || access.can.publish())
  );
  const editable = await access.keep('update', change.videos);
  const videos = change.applyToLive ? await access.keep('publish', editable) : editable;
  const counts = await applyRestriction(app, { ...change, videos }, ctx.state.user.id);
  return { ...counts, skipped: change.videos.length - counts.drafts };
};

export const group: Controller<'GET /group'> = async (app, ctx) => {
  const { group: name, offset } = readGroup(ctx);
  const { items, hasMore } = await pageOfGroup(app, name, offset);
  return { items: await describeReadable(app, ctx, items), hasMore };
};

export const checkFindings: Controller<'GET /findings/check'> = async ({ strapi }, ctx) => {
  const page = await pageOfFindings(strapi, 'check', readOffset(ctx).offset);
  return { ...page, items: await accessTo(strapi, ctx).keep('read', page.items) };
};

export const syncFindings: Controller<'GET /findings/sync'> = async ({ strapi }, ctx) => {
  const page = await pageOfFindings(strapi, 'sync', readOffset(ctx).offset);
  const types = [...groupBy(page.items, ({ uid }) => uid)].filter(
    ([uid]) => uid in strapi.contentTypes
  );
  const readable = await Promise.all(
    types.map(([uid, items]) => accessTo(strapi, ctx, uid).keep('read', items))
  );
  return { ...page, items: readable.flat() };
};
