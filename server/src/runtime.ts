import type { Core } from '@strapi/strapi';

import { createFeeds, type AppWithFeeds } from './feeds';
import { createJobs, type Jobs } from './jobs/jobs';
import { createClient, type AppWithClient } from './outbound/client';
import { readSettings } from './settings';
import { createBackground } from './util/background';

/** What lives from register to shutdown. */
export interface Runtime extends AppWithFeeds, AppWithClient {
  jobs: Jobs;
}

const runtimes = new WeakMap<Core.Strapi, Runtime>();

function createRuntime(strapi: Core.Strapi): Runtime {
  const app = { strapi, settings: readSettings(strapi), background: createBackground(strapi) };
  const client = createClient(app.settings.outbound);
  return { ...app, client, feeds: createFeeds(app), jobs: createJobs(app) };
}

export function runtimeOf(strapi: Core.Strapi): Runtime {
  const runtime = runtimes.get(strapi) ?? createRuntime(strapi);
  runtimes.set(strapi, runtime);
  return runtime;
}
