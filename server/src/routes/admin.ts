import type { Core } from '@strapi/strapi';
import type { Context } from 'koa';

import { accessTo, demand } from '../controllers/access';
import { check, checkFindings, startCheck } from '../controllers/checks';
import { downloadReport, downloadVideos, type Download } from '../controllers/downloads';
import { restore, runSchedule, startImport } from '../controllers/import';
import { importLines, importOverview, importReport } from '../controllers/import-reports';
import { readRefs, readUrl } from '../controllers/input';
import {
  cancelRestriction,
  latestRestriction,
  restrict,
  restrictFound,
  translations,
} from '../controllers/rights';
import {
  adoptMediaUrl,
  changeSettings,
  previewSettings,
  readSettingsView,
} from '../controllers/settings';
import {
  describeReadable,
  entry,
  count,
  overview,
  search,
  link,
  reset,
  preview,
  source,
  syncFindings,
} from '../controllers/videos';
import type { Controller } from '../controllers/videos';
import { syncSources } from '../ingest/sources/sync';

import { fetchThumbnail } from '../outbound/images';

import { runtimeOf, type Runtime } from '../runtime';
import {
  actionId,
  JOB_ACTIONS,
  type Action,
  type Downloads,
  type Job,
  type JobKind,
  type Route,
} from '../shared';
import { allLocales } from '../strapi/plugins';
import { regenerate } from '../upkeep/regenerate';

/** Each route's controller, and the plugin's permission that it needs, if any. */
const ROUTES: { [Name in Route]: [Controller<Name>, Action?] } = {
  'GET /bases': [async ({ settings }) => settings.bases],
  'GET /has-downloads': [
    async ({ settings }) => Object.values(settings.feeds).some(({ download }) => download),
  ],
  'POST /listings': [(app, ctx) => describeReadable(app, ctx, readRefs(ctx).videos)],
  'POST /preview': [preview],
  'GET /source': [source],
  'POST /reset': [reset],
  'GET /entry': [entry],
  'POST /media-url': [adoptMediaUrl],
  'GET /settings': [readSettingsView, 'settings'],
  'POST /settings': [changeSettings, 'settings'],
  'POST /settings/preview': [previewSettings, 'settings'],
  'GET /thumbnail': [({ client }, ctx) => fetchThumbnail(client, readUrl(ctx).url)],
  'POST /link': [link],
  'POST /restrict': [restrict],
  'POST /check': [check, 'check'],
  'GET /overview': [overview, 'read'],
  'GET /count': [count, 'read'],
  'GET /videos': [search, 'read'],
  'GET /locales': [({ strapi }) => allLocales(strapi)],
  'GET /translations': [translations],
  'GET /findings/sync': [syncFindings, 'read'],
  'GET /findings/check': [checkFindings, 'check'],
  'GET /imports': [importOverview, 'import'],
  'GET /imports/report': [importReport, 'import'],
  'GET /imports/lines': [importLines, 'import'],
  'POST /imports/schedule': [runSchedule, 'import'],
  'POST /imports/restore': [restore, 'import'],
  ...jobRoutes('import', startImport),
  'GET /jobs/restrict': [latestRestriction, 'read'],
  'POST /jobs/restrict': [restrictFound, 'read'],
  'POST /jobs/restrict/cancel': [cancelRestriction, 'read'],
  ...jobRoutes('sync', (app) => app.jobs.start('sync', (progress) => syncSources(app, progress))),
  ...jobRoutes('regenerate', (app) =>
    app.jobs.start('regenerate', (progress) => regenerate(app, progress))
  ),
  ...jobRoutes('check', startCheck),
};

const DOWNLOADS: Record<keyof Downloads, [Download, Action]> = {
  '/export': [downloadVideos, 'read'],
  '/imports/report.csv': [downloadReport, 'import'],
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

/** A route about videos also needs the right to read them or, for the edit view's, to create them. */
export function adminRouter({ strapi }: { strapi: Core.Strapi }): object {
  function toRoute(route: string, answer: Download, action?: Action): object {
    const [method, path] = route.split(' ');
    const own = action && {
      name: 'admin::hasPermissions',
      config: { actions: [actionId(action)] },
    };
    const needsNoVideos = action === 'settings' || route === 'GET /entry';
    async function handler(ctx: Context): Promise<void> {
      const { can } = accessTo(strapi, ctx);
      demand(needsNoVideos || can.read() || (!action && can.create()));
      await answer(runtimeOf(strapi), ctx);
    }
    return {
      method,
      path,
      handler,
      config: { policies: ['admin::isAuthenticatedAdmin', own ?? []].flat() },
    };
  }
  const json = Object.entries(ROUTES).map(([route, [controller, action]]) =>
    toRoute(
      route,
      async (app, ctx) => void (ctx.body = { data: await controller(app, ctx) }),
      action
    )
  );
  const files = Object.entries(DOWNLOADS).map(([path, route]) => toRoute(`GET ${path}`, ...route));
  return { type: 'admin', routes: [...json, ...files] };
}
