import type { Context } from 'koa';

import { applyRestriction } from '../catalogue/restrictions';
import { checkOne } from '../checks';
import { describeLink } from '../ingest/links';
import { linkTo } from '../ingest/sources/entry-ref';
import { fetchThumbnail } from '../outbound/images';
import { countDrafts, pageOfGroup } from '../reports/groups';
import { describeVideos } from '../reports/listing';
import { overviewOf } from '../reports/overview';
import { previewOf } from '../reports/preview';
import type { Runtime } from '../runtime';
import type {
  CheckFinding,
  LinkDetails,
  ListedVideo,
  Overview,
  Page,
  Preview,
  RestrictionResult,
  SourceLink,
  Thumbnail,
  VideoRef,
} from '../shared/api';
import { VIDEO_UID } from '../shared/ids';
import type { Bases } from '../shared/video/types';
import { accessTo, demand } from './access';
import { readGroup, readRef, readRefs, readRestriction, readUrl, readValues } from './input';
import { publicBase } from './public';

/** What it gives is sent as `{ data }`. */
export type Controller<Data> = (runtime: Runtime, ctx: Context) => Promise<Data>;

export const bases: Controller<Bases> = async ({ settings }) => settings.bases;

async function describeReadable(
  runtime: Runtime,
  ctx: Context,
  refs: VideoRef[]
): Promise<ListedVideo[]> {
  const access = accessTo(runtime.strapi, ctx);
  const videos = await describeVideos(runtime, await access.keep('read', refs));
  return access.can.read(undefined, 'title')
    ? videos
    : videos.map((video) => ({ ...video, title: null }));
}

export const listings: Controller<ListedVideo[]> = (runtime, ctx) =>
  describeReadable(runtime, ctx, readRefs(ctx.request.body).videos);

export const preview: Controller<Preview> = async (runtime, ctx) => {
  const { values, ...ref } = readValues(ctx.request.body);
  const [readable] = await accessTo(runtime.strapi, ctx).keep('read', [ref]);
  return previewOf(runtime, readable ?? { ...ref, documentId: 'new' }, values);
};

export const source: Controller<SourceLink | null> = async ({ strapi }, ctx) => {
  const where = { documentId: readRef(ctx.query).documentId };
  const row = await strapi.db.query(VIDEO_UID).findOne({ select: ['sourceEntry'], where });
  return row?.sourceEntry ? linkTo(strapi, row.sourceEntry) : null;
};

export const thumbnail: Controller<Thumbnail | null> = ({ client }, ctx) =>
  fetchThumbnail(client, readUrl(ctx.query).url);

export const link: Controller<LinkDetails> = ({ strapi, client, settings }, ctx) => {
  const { can } = accessTo(strapi, ctx);
  demand(can.create() || can.update());
  return describeLink(client, settings, readUrl(ctx.request.body).url);
};

export const restrict: Controller<RestrictionResult> = async (runtime, ctx) => {
  const { videos, field, value, applyToLive } = readRestriction(ctx.request.body);
  const access = accessTo(runtime.strapi, ctx);
  demand(access.can.update(undefined, field) && (!applyToLive || access.can.publish()));
  const editable = await access.keep('update', videos);
  const allowed = applyToLive ? await access.keep('publish', editable) : editable;
  const counts = await applyRestriction(
    runtime,
    { videos: allowed, field, value, applyToLive },
    ctx.state.user.id
  );
  return { ...counts, skipped: videos.length - counts.drafts };
};

export const check: Controller<CheckFinding[]> = (runtime, ctx) =>
  checkOne(runtime, publicBase(runtime, ctx), readValues(ctx.request.body).values);

export const overview: Controller<Overview> = (runtime, ctx) =>
  overviewOf(runtime, publicBase(runtime, ctx));

export const drafts: Controller<number> = ({ strapi }) => countDrafts(strapi);

export const group: Controller<Page<ListedVideo>> = async (runtime, ctx) => {
  const { group: name, offset } = readGroup(ctx.query);
  const { items, hasMore } = await pageOfGroup(runtime.strapi, name, offset);
  return { items: await describeReadable(runtime, ctx, items), hasMore };
};
