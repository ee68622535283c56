import { createGunzip } from 'node:zlib';

import type { Core } from '@strapi/strapi';
import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import type { Body, Resource } from '../feeds/body';
import { TooBusy } from '../feeds/cache';
import { hasMrss, MAIN_FEED, mrssPath, sitemapPath, type Feed } from '../feeds/feed';
import { fromCursor } from '../feeds/mrss';
import type { PageFormat } from '../feeds/page-data';
import { parseRange } from '../feeds/ranges';
import type { Runtime } from '../runtime';
import type { App } from '../settings';
import { parseUrl, PLUGIN_ID } from '../shared';
import { describeError, withinTime } from '../util/background';
import { admits } from './basic-auth';

const DEADLINE_MS = 25_000;

type Find = (ctx: Context) => Promise<Resource | undefined>;

export function publicBase({ strapi, settings }: App, ctx: Context): string {
  if (settings.feedsUrl) return settings.feedsUrl;
  const origin = /^[\w.:[\]-]{1,260}$/.test(ctx.host) && parseUrl(`${ctx.protocol}://${ctx.host}`);
  if (!origin || !/^https?:$/.test(origin.protocol)) {
    throw new errors.ValidationError('The Host header is not a host.');
  }
  // A `server.url` that is not absolute is the path at which a proxy mounts Strapi.
  return origin.origin + strapi.config.get<string>('server.url', '');
}

// Weak, because the gzipped and the plain answer share it.
const etagOf = (key: string): string => `W/"${key}"`;

// Not ctx.fresh, which is false whenever the client also sends no-cache, as fetch() does.
const isKnownToClient = (ctx: Context, key: string): boolean =>
  ctx.get('If-None-Match') === '*' || ctx.get('If-None-Match').includes(`"${key}"`);

/** The body is left out when the client has it. */
async function answerTo(ctx: Context, find: Find): Promise<Body | { key: string }> {
  const resource = await find(ctx);
  const answer = resource && isKnownToClient(ctx, resource.key) ? resource : await resource?.load();
  if (!answer) throw new errors.NotFoundError();
  return answer;
}

function send(ctx: Context, type: string, body: Body | { key: string }): void {
  ctx.etag = etagOf(body.key);
  if (!('gzipped' in body)) {
    ctx.status = 304;
    return;
  }
  const { gzipped } = body;
  ctx.type = `${type}; charset=utf-8`;
  if (ctx.acceptsEncodings('gzip') === 'gzip') {
    ctx.set('Content-Encoding', 'gzip');
    ctx.body = gzipped;
  } else {
    ctx.body = createGunzip({ chunkSize: 64 * 1024 }).end(gzipped);
    // A gzip stream ends with the plain length.
    ctx.length = gzipped.readUInt32LE(gzipped.length - 4);
  }
}

type Handler = (ctx: Context) => Promise<void>;

function handler(
  { strapi }: App,
  type: string,
  find: Find,
  { options: { auth } }: Feed = MAIN_FEED
): Handler {
  return async (ctx) => {
    ctx.set('Cache-Control', auth ? 'private, no-cache' : 'no-cache');
    if (auth && !admits(ctx, auth)) return;
    ctx.vary('Accept-Encoding');
    try {
      send(ctx, type, await withinTime(DEADLINE_MS, answerTo(ctx, find)));
    } catch (error) {
      if (error instanceof errors.ApplicationError) throw error;
      if (!(error instanceof TooBusy)) {
        strapi.log.error(`[${PLUGIN_ID}] ${ctx.path} is unavailable: ${describeError(error)}`);
      }
      // Never the last good copy: it may name a video that has since come down.
      ctx.status = 503;
      ctx.set('Retry-After', '30');
      ctx.body = 'The feed is unavailable for a moment. Try again shortly.';
    }
  };
}

const sitemapHandler = (app: Runtime, feed: Feed): Handler =>
  handler(
    app,
    'application/xml',
    (ctx) => app.feeds.sitemaps.top(feed, () => publicBase(app, ctx)),
    feed
  );

const sitemapFileHandler = (app: Runtime, feed: Feed, name: string): Handler =>
  handler(
    app,
    'application/xml',
    async () => {
      const range = parseRange(name);
      return range && app.feeds.sitemaps.file(feed, range);
    },
    feed
  );

const mrssHandler = (app: Runtime, feed: Feed): Handler =>
  handler(
    app,
    'application/rss+xml',
    (ctx) => {
      const cursor = fromCursor(ctx.query.after);
      if (ctx.query.after !== undefined && !cursor) {
        throw new errors.ValidationError(
          '"after" is not from a next link. Start at the first page.'
        );
      }
      return app.feeds.mrss({ feed, cursor, base: publicBase(app, ctx) });
    },
    feed
  );

/** Feeds come and go with the settings, so one route serves them all. Any other name is left to the app. */
export const feedHandler =
  (app: Runtime): Core.MiddlewareHandler =>
  (ctx, next) => {
    const path = `/video-${ctx.params.name}.xml`.toLowerCase();
    const part = /-sitemap-(\d[^-]*-[^-]*)\.xml$/.exec(path)?.[1];
    for (const feed of app.feeds.all()) {
      const isAt = (own: string): boolean => own.toLowerCase() === path;
      if (isAt(sitemapPath(feed))) return sitemapHandler(app, feed)(ctx);
      if (isAt(mrssPath(feed)) && hasMrss(app, feed)) return mrssHandler(app, feed)(ctx);
      if (part && isAt(sitemapPath(feed, part))) return sitemapFileHandler(app, feed, part)(ctx);
    }
    return next();
  };

export const pageHandler = (app: Runtime, format: PageFormat): Handler =>
  handler(app, 'application/json', async (ctx) => {
    const { page } = ctx.query;
    const resource = typeof page === 'string' && (await app.feeds.aboutPage(page, format));
    if (resource) return resource;
    throw new errors.ValidationError('Give "page" as the URL or the path of one page.');
  });
