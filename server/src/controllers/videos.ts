import type { Context } from 'koa';

import { guidOf } from '../catalogue/table';
import { describeLink } from '../ingest/providers/links';
import { resetOverride } from '../ingest/sources/reset';
import { videosOfEntry } from '../reports/sources';
import { sourceOf } from '../settings';
import { linkTo } from '../ingest/sources/entry-ref';
import { countFindings, pageOfFindings } from '../jobs/findings';
import { overviewOf } from '../reports/overview';
import { countFound, pageOfFound, type Search } from '../reports/search';
import { describeVideos } from '../reports/listing';
import { previewOf } from '../reports/preview';
import type { Runtime } from '../runtime';
import { FIELDS, RIGHTS, VIDEO_UID } from '../shared';
import type {
  Field,
  ListedVideo,
  OutputOf,
  Route,
  SourceProblem,
  VideoFilter,
  VideoRef,
} from '../shared';
import { groupBy } from '../util/batches';
import { accessTo, demand } from './access';
import {
  readEntry,
  readFilter,
  readLink,
  readOffset,
  readOverride,
  readRef,
  readValues,
} from './input';
import { publicBase } from './public';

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
  const shown: ListedVideo[] = [];
  const byLocale = new Map<string | null, Field[]>();
  for (const video of videos) {
    const readable = byLocale.get(video.locale) ?? (await access.readableFields(video.locale));
    byLocale.set(video.locale, readable);
    const rights = RIGHTS.filter((field) => readable.includes(field)).map((field) => [
      field,
      video.rights[field],
    ]);
    shown.push({
      ...video,
      title: readable.includes('title') ? video.title : null,
      findings: video.findings.filter(({ field }) => readable.includes(field)),
      rights: Object.fromEntries(rights),
    });
  }
  return shown;
}

export const preview: Controller<'POST /preview'> = async (app, ctx) => {
  const { values, unseen, ...ref } = readValues(ctx);
  const [readable] = await accessTo(app.strapi, ctx).keep('read', [ref]);
  return previewOf(app, readable ?? { ...ref, documentId: 'new' }, values, unseen);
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
  if (!readable) return { videos: [], unmade: [] };
  const { videos, ...rest } = await videosOfEntry(app, readable);
  // Findings name URLs that the entry may not hold, so they do need those rights.
  const found = videos.filter(({ findings }) => findings.length);
  const shown = new Map((await describeReadable(app, ctx, found)).map((one) => [guidOf(one), one]));
  return {
    ...rest,
    videos: videos.map((one) => ({ ...one, findings: shown.get(guidOf(one))?.findings ?? [] })),
  };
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
  return describeLink(app, readLink(ctx).url);
};

/** A search by a field would tell of its values, so the role must be allowed to read it. */
export async function searchFor(
  { strapi }: Runtime,
  ctx: Context,
  filter: VideoFilter
): Promise<Search> {
  const { readableFields, scope } = accessTo(strapi, ctx);
  const readable: string[] = await readableFields(filter.locale);
  const { title, tag: tags, country: restriction, platform, expiresFrom, expiresBefore } = filter;
  const used = { title, tags, restriction, platform, expirationDate: expiresFrom ?? expiresBefore };
  for (const [field, value] of Object.entries(used)) {
    demand(
      !value || readable.includes(field),
      `Your role may not read ${FIELDS[field as Field].label}.`
    );
  }
  return { ...filter, scope: await scope() };
}

export const search: Controller<'GET /videos'> = async (app, ctx) => {
  const { items, hasMore } = await pageOfFound(
    app,
    await searchFor(app, ctx, readFilter(ctx)),
    readOffset(ctx).offset
  );
  return { items: await describeReadable(app, ctx, items), hasMore };
};

export const count: Controller<'GET /count'> = async (app, ctx) =>
  countFound(app, await searchFor(app, ctx, readFilter(ctx)));

const ofReadableEntries =
  ({ strapi }: Runtime, ctx: Context) =>
  async (found: SourceProblem[]): Promise<SourceProblem[]> => {
    const types = [...groupBy(found, ({ uid }) => uid)].filter(
      ([uid]) => uid in strapi.contentTypes
    );
    const readable = types.map(([uid, items]) => accessTo(strapi, ctx, uid).keep('read', items));
    return (await Promise.all(readable)).flat();
  };

export const syncFindings: Controller<'GET /findings/sync'> = (app, ctx) =>
  pageOfFindings(app.strapi, 'sync', readOffset(ctx).offset, ofReadableEntries(app, ctx));

export const overview: Controller<'GET /overview'> = async (app, ctx) =>
  overviewOf(app, publicBase(app, ctx), {
    scope: await accessTo(app.strapi, ctx).scope(),
    unmade: await countFindings(app.strapi, 'sync', ofReadableEntries(app, ctx)),
  });
