import type { Core } from '@strapi/strapi';
import type { Context } from 'koa';

import { accessTo, demand } from '../controllers/access';
import * as jobs from '../controllers/jobs';
import * as videos from '../controllers/videos';
import { runtimeOf } from '../runtime';
import { actionId, ACTIONS, type Action, type JobKind } from '../shared/api';
import { PLUGIN_ID } from '../shared/ids';

export async function registerActions(strapi: Core.Strapi): Promise<void> {
  const actions = Object.entries(ACTIONS).map(([uid, displayName]) => ({
    section: 'plugins',
    pluginName: PLUGIN_ID,
    uid,
    displayName,
  }));
  await strapi.service('admin::permission').actionProvider.registerMany(actions);
}

const JOB_ACTIONS: Record<JobKind, Action> = {
  regenerate: 'regenerate',
  sync: 'regenerate',
  import: 'import',
  check: 'check',
};

export function adminRouter({ strapi }: { strapi: Core.Strapi }): object {
  /** Every route needs the right to read or create videos in the Content Manager, beside `action`. */
  const route = (
    method: 'GET' | 'POST',
    path: string,
    controller: videos.Controller<unknown>,
    action?: Action
  ): object => ({
    method,
    path,
    config: {
      policies: [
        'admin::isAuthenticatedAdmin',
        ...(action
          ? [{ name: 'admin::hasPermissions', config: { actions: [actionId(action)] } }]
          : []),
      ],
    },
    async handler(ctx: Context) {
      const { can } = accessTo(strapi, ctx);
      demand(can.read() || (!action && can.create()));
      ctx.body = { data: await controller(runtimeOf(strapi), ctx) };
    },
  });

  return {
    type: 'admin',
    routes: [
      route('GET', '/bases', videos.bases),
      route('POST', '/listings', videos.listings),
      route('POST', '/preview', videos.preview),
      route('GET', '/source', videos.source),
      route('GET', '/thumbnail', videos.thumbnail),
      route('POST', '/link', videos.link),
      route('POST', '/restrict', videos.restrict),
      route('POST', '/check', videos.check, 'check'),
      route('GET', '/overview', videos.overview, 'read'),
      route('GET', '/drafts', videos.drafts, 'read'),
      route('GET', '/group', videos.group, 'read'),
      route('GET', '/findings/sync', jobs.findings.sync, 'read'),
      route('GET', '/findings/import', jobs.findings.import, 'import'),
      route('GET', '/findings/check', jobs.findings.check, 'check'),
      ...(Object.entries(JOB_ACTIONS) as [JobKind, Action][]).flatMap(([kind, action]) => [
        route('GET', `/jobs/${kind}`, (runtime) => runtime.jobs.latest(kind), action),
        route('POST', `/jobs/${kind}`, jobs.start[kind], action),
        route('POST', `/jobs/${kind}/cancel`, (runtime) => runtime.jobs.cancel(kind), action),
      ]),
    ],
  };
}
