import type { Core } from '@strapi/strapi';

import { createFeeds, type Feeds } from './feeds';
import { createJobs, type Jobs } from './jobs/jobs';
import { createClient, type Client } from './outbound/client';
import { readSettings, type App } from './settings';
import { createBackground, type Background } from './util/background';

/** What lives from bootstrap to shutdown. */
export interface Runtime extends App {
  background: Background;
  feeds: Feeds;
  jobs: Jobs;
  client: Client;
}

const runtimes = new WeakMap<Core.Strapi, Runtime>();

export function startRuntime(strapi: Core.Strapi): Runtime {
  const app = { strapi, settings: readSettings(strapi) };
  const background = createBackground(strapi);
  const runtime = {
    ...app,
    background,
    feeds: createFeeds(app, background),
    jobs: createJobs(strapi, background),
    client: createClient(app.settings.outbound),
  };
  runtimes.set(strapi, runtime);
  return runtime;
}

export function runtimeOf(strapi: Core.Strapi): Runtime {
  const runtime = runtimes.get(strapi);
  if (!runtime) throw new Error('The video sitemap plugin has not been bootstrapped yet.');
  return runtime;
}

export async function stopRuntime(strapi: Core.Strapi): Promise<void> {
  const runtime = runtimes.get(strapi);
  await Promise.all([runtime?.background.close(), runtime?.client.close()]);
}
