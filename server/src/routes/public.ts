import type { Core } from '@strapi/strapi';

import { feedHandler, pageHandler } from '../controllers/public';
import { PAGE_FORMATS } from '../feeds/page-data';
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
  const apiPrefix = strapi.config.get<string>('api.rest.prefix', '/api');
  strapi.server.routes([
    ...PAGE_FORMATS.map((format) =>
      open(`${apiPrefix}/${PLUGIN_ID}/${format}`, pageHandler(app, format))
    ),
    open('/video-:name.xml', feedHandler(app)),
  ]);
}
