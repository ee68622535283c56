import type { Core } from '@strapi/strapi';

import {
  jsonLdHandler,
  mrssHandler,
  sitemapFileHandler,
  sitemapHandler,
} from '../controllers/public';
import { mrssPath, sitemapPath } from '../feeds/feed';
import type { Runtime } from '../runtime';
import { PLUGIN_ID } from '../shared';

const open = (path: string, handler: Core.MiddlewareHandler): Core.RouteInput => ({
  method: 'GET',
  path,
  handler,
  config: { auth: false },
});

/** At Strapi's root, so that one proxy rule puts them on the website's host. */
export function addPublicRoutes(app: Runtime): void {
  const { strapi } = app;
  const feeds = app.feeds.all;
  const apiPrefix = strapi.config.get<string>('api.rest.prefix', '/api');
  strapi.server.routes([
    open(`${apiPrefix}/${PLUGIN_ID}/json-ld`, jsonLdHandler(app)),
    ...feeds.flatMap((feed) => [
      open(sitemapPath(feed), sitemapHandler(app, feed)),
      open(mrssPath(feed), mrssHandler(app, feed)),
    ]),
    // The main feed's pattern goes last: it would also match a feed named "sitemap-…".
    ...feeds
      .toReversed()
      .map((feed) => open(sitemapPath(feed, ':range'), sitemapFileHandler(app, feed))),
  ]);
}
