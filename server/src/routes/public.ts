import type { Core } from '@strapi/strapi';

import {
  jsonLdHandler,
  mrssHandler,
  sitemapFileHandler,
  sitemapHandler,
} from '../controllers/public';
import { feedsOf, mrssPath, sitemapPath } from '../feeds/feed';
import type { App } from '../settings';
import { PLUGIN_ID } from '../shared/ids';

const open = (path: string, handler: Core.MiddlewareHandler): Core.RouteInput => ({
  method: 'GET',
  path,
  handler,
  config: { auth: false },
});

/** At Strapi's root, so that one proxy rule puts them on the website's host. */
export function addPublicRoutes({ strapi, settings }: App): void {
  const feeds = feedsOf(settings);
  const apiPrefix = strapi.config.get<string>('api.rest.prefix', '/api');
  strapi.server.routes([
    open(`${apiPrefix}/${PLUGIN_ID}/json-ld`, jsonLdHandler(strapi)),
    ...feeds.flatMap((feed) => [
      open(sitemapPath(feed), sitemapHandler(strapi, feed)),
      open(mrssPath(feed), mrssHandler(strapi, feed)),
    ]),
    // The main feed's pattern goes last: it would also match a feed named "sitemap-…".
    ...feeds
      .reverse()
      .map((feed) => open(sitemapPath(feed, ':range'), sitemapFileHandler(strapi, feed))),
  ]);
}
