import { factories, type Core } from '@strapi/strapi';

import { addChangesModel, recordNewBases } from './catalogue/changes';
import { TABLE } from './catalogue/columns';
import { restoreDatesInFinds } from './catalogue/exact-dates';
import { watchWrites } from './catalogue/lifecycles';
import { enforceRules, lockWrites } from './catalogue/publishing';
import { checkSchedules } from './checks/runs';
import { restoreOwnSchema } from './content-types/own-schema';
import { videoSchema } from './content-types/schema';
import { keepDownloadsToTokens } from './controllers/content-api';
import { extendContentManager } from './controllers/content-manager';
import { followPages, startAnnouncing } from './events/changes';
import { addNoticesModel, NOTICES_TABLE } from './feeds/notices';
import { followTakedowns } from './feeds/takedowns';
import { addLedgerModel, LEDGER_TABLE, rememberDeletions } from './ingest/lists/ledger';
import { addReportModels } from './ingest/reports/store';
import { importSchedules } from './ingest/schedules';
import { addFactsModel, FACTS_TABLE } from './ingest/facts';
import { followLibrary } from './ingest/media/library';
import { startAsking } from './ingest/providers/answers';
import { startBackfills } from './ingest/sources/backfill';
import { checkSources } from './ingest/sources/fit';
import { followSources } from './ingest/sources/hooks';
import { rescueFromDeletedLocales } from './ingest/sources/locales';
import { addUsesModel } from './ingest/sources/uses';
import { watchSources } from './ingest/sources/watch';
import { startSourceWorkers } from './ingest/sources/workers';
import { addTasksModel } from './jobs/tasks';
import { addFindingsModel } from './jobs/findings';
import { keepSchedules } from './jobs/schedules';
import { createLock } from './jobs/state';
import { adminRouter } from './routes/admin';
import { addPublicRoutes } from './routes/public';
import { runtimeOf } from './runtime';
import { services } from './services';
import { validateConfig } from './settings/schema';
import { INPUTS, PLUGIN_ID, VIDEO_UID } from './shared';
import { linkTablesOf, persistTables } from './strapi/database';
import { nameRelatedVideosByTitle, registerActions } from './strapi/plugins';
import { releaseUnawaitedWork, watchDocumentCalls } from './strapi/unawaited-work';
import { startUpkeep } from './upkeep';
import { loadSettings, watchSettings } from './upkeep/settings';
import { catchUp, startFollowingTerms } from './upkeep/terms';

interface Host {
  strapi: Core.Strapi;
}

function register({ strapi }: Host): void {
  const app = runtimeOf(strapi);
  for (const [name, type] of Object.entries(INPUTS)) {
    const inputSize = { default: type === 'json' ? 12 : 6, isResizable: true } as const;
    strapi.customFields.register({ name, type, inputSize, plugin: PLUGIN_ID });
  }
  restoreOwnSchema(strapi);
  addFindingsModel(strapi);
  addChangesModel(strapi);
  addLedgerModel(strapi);
  addReportModels(strapi);
  addTasksModel(strapi);
  addNoticesModel(strapi);
  addFactsModel(strapi);
  addUsesModel(strapi);
  lockWrites(strapi);
  followSources(app);
  watchDocumentCalls(strapi);
  extendContentManager(app);
  addPublicRoutes(app);
  keepDownloadsToTokens(strapi);
}

async function bootstrap({ strapi }: Host): Promise<void> {
  await persistTables(strapi, [
    TABLE,
    LEDGER_TABLE,
    FACTS_TABLE,
    NOTICES_TABLE,
    ...linkTablesOf(strapi, VIDEO_UID),
  ]);
  const runtime = runtimeOf(strapi);
  await createLock(strapi);
  await checkSources(strapi);
  await loadSettings(runtime, { isBoot: true });
  await recordNewBases(runtime);
  releaseUnawaitedWork(strapi);
  restoreDatesInFinds(strapi);
  watchWrites(runtime, {
    followers: [followTakedowns(runtime), followPages(runtime)],
    onUnseen: () => catchUp(runtime),
    onCommitted: runtime.feeds.touch,
  });
  enforceRules(runtime);
  rememberDeletions(strapi);
  followLibrary(runtime);
  watchSources(runtime);
  rescueFromDeletedLocales(runtime);
  await registerActions(strapi);
  await nameRelatedVideosByTitle(strapi);
  runtime.feeds.start();
  startUpkeep(runtime);
  keepSchedules(runtime, () => [...importSchedules(runtime), ...checkSchedules(runtime)]);
  startSourceWorkers(runtime, () => loadSettings(runtime));
  startAsking(runtime);
  startBackfills(runtime);
  startFollowingTerms(runtime, () => loadSettings(runtime));
  await startAnnouncing(runtime, () => loadSettings(runtime));
  watchSettings(runtime);
}

async function destroy({ strapi }: Host): Promise<void> {
  const { background, client } = runtimeOf(strapi);
  await Promise.all([background.close(), client.close()]);
}

export default (): object => ({
  register,
  bootstrap,
  destroy,
  config: { default: {}, validator: validateConfig },
  contentTypes: { video: { schema: videoSchema() } },
  routes: { 'content-api': factories.createCoreRouter(VIDEO_UID), admin: adminRouter },
  controllers: { video: factories.createCoreController(VIDEO_UID) },
  services: { video: factories.createCoreService(VIDEO_UID), ...services },
});
