import { isDeepStrictEqual } from 'node:util';

import type { Core } from '@strapi/strapi';
import pLimit from 'p-limit';

import { recordChangeOfAll, recordNewBases } from '../catalogue/changes';
import { announceAll } from '../events/changes';
import type { AppWithFeeds } from '../feeds';
import { filterOf } from '../feeds/filter';
import { indexNamedFeeds } from '../feeds/indexes';
import { canBeSource } from '../ingest/sources/fit';
import { oneAtATime, readState, writeState } from '../jobs/state';
import { addTasks } from '../jobs/tasks';
import { readSettings, type Settings } from '../settings';
import type { PageSettings } from '../shared';
import { allLocales, LOCALE_UID, mainFieldOf } from '../strapi/plugins';
import { withinTime } from '../util/background';
import { formerTermsOf, recordTerms } from './terms';

/* What the settings page has saved, which every instance takes up without a restart. */

const KEY = 'settings';
const MEDIA_URLS = 'media-urls';
const LOOK_MS = 10_000;

export const storedSettings = async (strapi: Core.Strapi): Promise<PageSettings> =>
  (await readState<PageSettings>(strapi, KEY)) ?? {};

async function currentSettings(strapi: Core.Strapi): Promise<Settings> {
  const settings = readSettings(strapi, await storedSettings(strapi));
  // A type may have been deleted since it was made a source.
  const sources = settings.sources.filter(({ uid }) => canBeSource(strapi, uid));
  const mainFields = await Promise.all(sources.map(({ uid }) => mainFieldOf(strapi, uid)));
  return {
    ...settings,
    hasSeveralLocales: (await allLocales(strapi)).length > 1,
    sources: sources.map((source, at) => ({ ...source, mainField: mainFields[at] })),
  };
}

// Or a slow reading could put older settings over newer ones.
const inTurn = pLimit(1);

export const loadSettings = (
  app: AppWithFeeds,
  { isBoot = false, isSaved = false } = {}
): Promise<void> =>
  inTurn(async () => {
    const { strapi, settings, feeds, background } = app;
    const [old, now] = [{ ...settings }, await withinTime(LOOK_MS, currentSettings(strapi))];
    if (isBoot || isSaved) await recordTerms(app, now);
    now.formerTerms = await formerTermsOf(app);
    const { mediaUrl } = now.bases;
    const known = (await readState<string[]>(strapi, MEDIA_URLS)) ?? [];
    now.formerMediaUrls = known.filter((url) => url !== mediaUrl);
    if (!isBoot && isDeepStrictEqual(old, now)) return;
    const hasNew = (...names: (keyof Settings)[]): boolean =>
      names.some((name) => !isDeepStrictEqual(old[name], now[name]));
    Object.assign(settings, now, !hasNew('sources', 'youtubeApiKey') && { sources: old.sources });
    if (mediaUrl && mediaUrl !== known.at(-1) && (isBoot || mediaUrl !== old.bases.mediaUrl)) {
      await writeState(strapi, MEDIA_URLS, [...now.formerMediaUrls, mediaUrl].slice(-10));
      await addTasks(strapi, 'paths', [
        { subject: MEDIA_URLS, detail: JSON.stringify([now.bases, now.formerMediaUrls]) },
      ]);
    }
    if (!hasNew('bases', 'feeds')) return;
    feeds.reload();
    if (isBoot) return;
    await recordNewBases(app);
    background.start('Indexing named feeds', () => indexNamedFeeds(strapi, feeds.all()));
  });

/** `edit` gets what is stored now, and throws to refuse. */
export async function saveSettings(
  app: AppWithFeeds,
  edit: (stored: PageSettings) => Promise<PageSettings>
): Promise<void> {
  const { strapi } = app;
  await oneAtATime(strapi, async () => {
    const before = await storedSettings(strapi);
    const after = await edit(structuredClone(before));
    await writeState(strapi, KEY, after);
    const isRefiltered = Object.entries(before.feeds ?? {}).some(
      ([name, filter]) =>
        !isDeepStrictEqual(filterOf(filter), filterOf(after.feeds?.[name] ?? filter))
    );
    if (isRefiltered) await recordChangeOfAll(app);
  });
  await loadSettings(app, { isSaved: true });
}

export function watchSettings(app: AppWithFeeds): void {
  const { strapi, settings, background } = app;
  async function countLocales(): Promise<void> {
    const hasSeveral = (await allLocales(strapi)).length > 1;
    // Every page's JSON-LD gains or loses its language.
    if (hasSeveral !== settings.hasSeveralLocales) await announceAll(strapi);
    settings.hasSeveralLocales = hasSeveral;
  }
  strapi.db.lifecycles.subscribe({
    models: [LOCALE_UID],
    afterCreate: countLocales,
    afterDelete: countLocales,
  });
  background.keepRunning('Watching the settings', async () => {
    for (;;) {
      await background.sleep(LOOK_MS);
      await background.start('Reading the settings', () => loadSettings(app)).ended;
    }
  });
}
