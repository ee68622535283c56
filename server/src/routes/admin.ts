import type { Core } from '@strapi/strapi';
import type { Context } from 'koa';

import { checkAll, checkOne } from '../checks';
import { accessTo, demand } from '../controllers/access';
import { startImport } from '../controllers/import';
import { readOffset, readRefs, readUrl, readValues } from '../controllers/input';
import { publicBase } from '../controllers/public';
import {
  checkFindings,
  describeReadable,
  group,
  link,
  preview,
  restrict,
  source,
  syncFindings,
} from '../controllers/videos';
import type { Controller } from '../controllers/videos';
import { syncSources } from '../ingest/sources/sync';
import { pageOfFindings } from '../jobs/findings';
import { fetchThumbnail } from '../outbound/images';
import { countDrafts } from '../reports/groups';
import { overviewOf } from '../reports/overview';
import { runtimeOf, type Runtime } from '../runtime';
import { actionId, JOB_ACTIONS, type Action, type Job, type JobKind, type Route } from '../shared';
import { regenerate } from '../upkeep/regenerate';

/** Each route's controller, and the plugin's permission that it needs, if any. */
const ROUTES: { [Name in Route]: [Controller<Name>, Action?] } = {
  'GET /bases': [async ({ settings }) => settings.bases],
  'POST /listings': [(app, ctx) => describeReadable(app, ctx, readRefs(ctx).videos)],
  'POST /preview': [preview],
  'GET /source': [source],
  'GET /thumbnail': [({ client }, ctx) => fetchThumbnail(client, readUrl(ctx).url)],
  'POST /link': [link],
  'POST /restrict': [restrict],
  'POST /check': [
    (app, ctx) => checkOne(app, publicBase(app, ctx), readValues(ctx).values),
    'check',
  ],
  'GET /overview': [(app, ctx) => overviewOf(app, publicBase(app, ctx)), 'read'],
  'GET /drafts': [({ strapi }) => countDrafts(strapi), 'read'],
  'GET /group': [group, 'read'],
  'GET /findings/sync': [syncFindings, 'read'],
  'GET /findings/check': [checkFindings, 'check'],
  'GET /findings/import': [
    ({ strapi }, ctx) => pageOfFindings(strapi, 'import', readOffset(ctx).offset),
    'import',
  ],
  ...jobRoutes('import', startImport),
  ...jobRoutes('sync', (app) => app.jobs.start('sync', (progress) => syncSources(app, progress))),
  ...jobRoutes('regenerate', (app) =>
    app.jobs.start('regenerate', (progress) => regenerate(app, progress))
  ),
  ...jobRoutes('check', (app, ctx) => {
    const base = publicBase(app, ctx);
    return app.jobs.start('check', (progress) => checkAll(app, base, progress));
  }),
};

type JobRoute<Kind extends JobKind> = Route & `${string} /jobs/${Kind}${string}`;

function jobRoutes<Kind extends JobKind>(
  kind: Kind,
  start: (app: Runtime, ctx: Context) => Promise<Job>
): { [Name in JobRoute<Kind>]: [Controller<Name>, Action] } {
  const action = JOB_ACTIONS[kind];
  return {
    [`GET /jobs/${kind}`]: [({ jobs }: Runtime) => jobs.latest(kind), action],
    [`POST /jobs/${kind}`]: [start, action],
    [`POST /jobs/${kind}/cancel`]: [({ jobs }: Runtime) => jobs.cancel(kind), action],
  } as never;
}

/** Every route also needs the right to read videos or, for the edit view's, to create them. */
export const adminRouter = ({ strapi }: { strapi: Core.Strapi }): object => ({
  type: 'admin',
  routes: Object.entries(ROUTES).map(([route, [controller, action]]) => {
    const [method, path] = route.split(' ');
    const own = action && {
      name: 'admin::hasPermissions',
      config: { actions: [actionId(action)] },
    };
    async function handler(ctx: Context): Promise<void> {
      const { can } = accessTo(strapi, ctx);
      demand(can.read() || (!action && can.create()));
      ctx.body = { data: await controller(runtimeOf(strapi), ctx) };
    }
    return {
      method,
      path,
      handler,
      config: { policies: ['admin::isAuthenticatedAdmin', own ?? []].flat() },
    };
  }),
});
