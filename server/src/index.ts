import { factories, type Core } from '@strapi/strapi';

import { watchWrites } from './catalogue/lifecycles';
import { enforceRules, makeWritesAtomic } from './catalogue/publishing';
import { persistTables, restoreOwnSchema } from './content-types/protect';
import { videoSchema } from './content-types/schema';
import { lockBeforeContentManager } from './controllers/content-manager';
import { indexNamedFeeds } from './feeds/indexes';
import { checkSources, followSources } from './ingest/sources/hooks';
import { addFindingsModel } from './jobs/findings';
import { adminRouter, registerActions } from './routes/admin';
import { addPublicRoutes } from './routes/public';
import { startRuntime, stopRuntime } from './runtime';
import { services } from './services';
import { readSettings, validateConfig } from './settings';
import { INPUTS } from './shared/fields/inputs';
import { PLUGIN_ID, VIDEO_UID } from './shared/ids';
import { regenerateIfSettingsChanged } from './upkeep/regenerate';

interface Host {
  strapi: Core.Strapi;
}

function register({ strapi }: Host): void {
  const app = { strapi, settings: readSettings(strapi) };
  for (const [name, type] of Object.entries(INPUTS)) {
    const inputSize = { default: type === 'json' ? 12 : 6, isResizable: true } as const;
    strapi.customFields.register({ name, type, inputSize, plugin: PLUGIN_ID });
  }
  restoreOwnSchema(strapi);
  addFindingsModel(strapi);
  makeWritesAtomic(app);
  followSources(app);
  lockBeforeContentManager(app);
  addPublicRoutes(app);
}

async function bootstrap({ strapi }: Host): Promise<void> {
  await persistTables(strapi);
  const runtime = startRuntime(strapi);
  watchWrites(runtime, runtime.feeds.touch);
  enforceRules(runtime);
  await checkSources(runtime);
  await indexNamedFeeds(strapi, runtime.feeds.all);
  await registerActions(strapi);
  await regenerateIfSettingsChanged(runtime);
}

export default (): object => ({
  register,
  bootstrap,
  destroy: ({ strapi }: Host) => stopRuntime(strapi),
  config: { default: {}, validator: validateConfig },
  contentTypes: { video: { schema: videoSchema() } },
  routes: { 'content-api': factories.createCoreRouter(VIDEO_UID), admin: adminRouter },
  controllers: { video: factories.createCoreController(VIDEO_UID) },
  services: { video: factories.createCoreService(VIDEO_UID), ...services },
});
