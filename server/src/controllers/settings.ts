import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import { resolveLocale } from '../ingest/lists/request';
import { misfitOf } from '../ingest/sources/fit';
import { patternsOf } from '../ingest/sources/page';
import { previewSource } from '../reports/sources';
import type { Runtime } from '../runtime';
import { asPageSettings, configOf, mergedConfig, readSettings, type AnySource } from '../settings';
import { validateForPage } from '../settings/schema';
import {
  HIDDEN_SECRET,
  isPath,
  isRecord,
  SETTING_GROUPS,
  SINGLE_SETTINGS,
  withoutSecrets,
} from '../shared';
import type { PageSettings, ScheduledImport, SettingChange } from '../shared';
import { allLocales, defaultLocale, mainFieldOf } from '../strapi/plugins';
import { allWebhooks } from '../strapi/webhooks';
import { saveSettings, storedSettings } from '../upkeep/settings';
import { accessTo, demand } from './access';
import { importingUser } from './import';
import { readChanges, readSource, readUrl } from './input';
import { mayReadSource, mayReadType, sourceTypes } from './source-rights';
import type { Controller } from './videos';

const MOST_OF_A_GROUP = 100;

const pathOf = ({ group, name }: Omit<SettingChange, 'value'>): string =>
  group ? `${group}.${name}` : name;

function fixedIn({ strapi }: Runtime): string[] {
  const file = asPageSettings(configOf(strapi));
  const given = (values: object = {}): string[] =>
    Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : name));
  return [
    ...given(file),
    ...SETTING_GROUPS.flatMap((group) => given(file[group]).map((name) => pathOf({ group, name }))),
  ];
}

const mapValues = <From, To>(
  values: Record<string, From> = {},
  map: (value: From) => To
): Record<string, To> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, map(value)]));

export const readSettingsView: Controller<'GET /settings'> = async (app, ctx) => {
  const { strapi } = app;
  const all = asPageSettings(mergedConfig(strapi, await storedSettings(strapi)));
  const locales = await allLocales(strapi);
  const misfits: Record<string, string> = {};
  for (const [uid, source] of Object.entries(all.sources ?? {})) {
    const misfit = await misfitOf(strapi, { ...source, uid });
    if (misfit) misfits[uid] = misfit;
  }
  const values = {
    ...all,
    youtubeApiKey: all.youtubeApiKey && HIDDEN_SECRET,
    feeds: mapValues(all.feeds, (feed) => ({
      ...feed,
      auth: feed.auth && { ...feed.auth, password: HIDDEN_SECRET },
    })),
    imports: mapValues(all.imports, (entry) => ({ ...entry, url: withoutSecrets(entry.url) })),
    sources: mapValues(all.sources, ({ uid, page, fields, title, description, thumbnail }) => ({
      uid,
      page,
      fields,
      title,
      description,
      thumbnail,
    })),
  };
  return {
    values,
    fixed: fixedIn(app),
    types: sourceTypes(strapi, ctx, locales),
    locales,
    misfits,
    webhooks: (await allWebhooks(strapi)).map(({ id, name, isEnabled }) => ({
      id,
      name,
      isEnabled,
    })),
  };
};

/** An error that the page shows beside the input of `key`. */
const invalid = (key: string, message: string): Error =>
  new errors.ValidationError(message, {
    errors: [{ path: [key], message, name: 'ValidationError' }],
  });

async function demandSource({ strapi }: Runtime, ctx: Context, source: AnySource): Promise<void> {
  const locales = await allLocales(strapi);
  const refusal = 'Your role must be allowed to read every entry and field that this source reads.';
  demand(mayReadType(strapi, ctx, source.uid, locales), refusal);
  const [, key, why] = /^(\w+): ([^]*)/.exec((await misfitOf(strapi, source)) ?? '') ?? [];
  if (key) throw invalid(key, `${why}.`);
  demand(mayReadSource(strapi, ctx, source, locales), refusal);
}

async function demandSchedule(
  app: Runtime,
  ctx: Context,
  { locale, publish, missing }: ScheduledImport
): Promise<void> {
  const user = importingUser(app, ctx, Boolean(publish) || missing === 'unpublish');
  const refusal = user.refusalIn(locale ?? (await defaultLocale(app.strapi)));
  demand(!refusal, refusal);
}

/** A secret that comes back as it was shown stays as it is stored. */
function withSecrets(value: unknown, old: unknown): unknown {
  if (value === HIDDEN_SECRET) return old;
  if (isRecord(value) && isRecord(value.auth)) {
    const password = withSecrets(value.auth.password, Object(Object(old).auth).password);
    return { ...value, auth: { ...value.auth, password } };
  }
  if (!isRecord(value) || !String(value.url).includes('…')) return value;
  if (isRecord(old) && value.url === withoutSecrets(String(old.url))) {
    return { ...value, url: old.url };
  }
  throw invalid('url', 'A part of this address is hidden. To change it, give it whole.');
}

async function applyChange(
  app: Runtime,
  ctx: Context,
  stored: PageSettings,
  change: SettingChange
): Promise<void> {
  const { strapi } = app;
  const { group, name, isNew } = change;
  demand(
    !fixedIn(app).includes(pathOf(change)),
    `${name} is set in config/plugins, and can be changed only there.`
  );
  if (!group && !SINGLE_SETTINGS.some((own) => own === name)) {
    throw invalid(name, `${name} cannot be set here.`);
  }
  const values = (group ? (stored[group] ??= {}) : stored) as Record<string, unknown>;
  const old = Object.hasOwn(values, name) ? values[name] : undefined;
  if (isNew && old) throw invalid(group === 'sources' ? 'uid' : 'name', 'This exists already.');
  if (old && group === 'imports') await demandSchedule(app, ctx, old as ScheduledImport);
  if (old && group === 'sources') demand(mayReadType(strapi, ctx, name, await allLocales(strapi)));

  const value =
    group === 'sources' && change.value
      ? { ...change.value, uid: name }
      : withSecrets(change.value, old);
  if (value === null || value === undefined) return void Reflect.deleteProperty(values, name);
  values[name] = value;
  if (Object.keys(values).length > MOST_OF_A_GROUP) {
    throw invalid('name', `There can be ${MOST_OF_A_GROUP} of these at most.`);
  }
  validateForPage(mergedConfig(strapi, stored));
  if (group === 'sources') {
    const source = value as AnySource;
    await demandSource(app, ctx, source);
    if (!mergedConfig(strapi, stored).siteUrl && patternsOf(source.page).some(isPath)) {
      throw invalid('siteUrl', 'A page pattern that is a path needs the address of the website.');
    }
  }
  if (group === 'feeds' && Object(value).download) {
    demand(
      accessTo(strapi, ctx).can.read(undefined, 'downloadLoc'),
      'To give downloads, your role must be allowed to read Download URL.'
    );
  }
  if (group === 'imports') {
    await resolveLocale(strapi, (value as ScheduledImport).locale);
    await demandSchedule(app, ctx, value as ScheduledImport);
  }
}

export const changeSettings: Controller<'POST /settings'> = (app, ctx) =>
  saveSettings(app, async (stored) => {
    for (const change of readChanges(ctx).changes) await applyChange(app, ctx, stored, change);
    return stored;
  });

export const previewSettings: Controller<'POST /settings/preview'> = async (app, ctx) => {
  const { source, siteUrl, mediaUrl } = readSource(ctx);
  validateForPage({ siteUrl, mediaUrl, sources: [source] });
  // With the addresses that would be saved along with it.
  const settings = readSettings(app.strapi, {
    siteUrl,
    mediaUrl,
    ...(await storedSettings(app.strapi)),
  });
  await demandSource(app, ctx, source);
  return previewSource(
    { ...app, settings },
    { ...source, mainField: await mainFieldOf(app.strapi, source.uid) }
  );
};

/** Whoever first picks a file from the media library tells the plugin where that is. */
export const adoptMediaUrl: Controller<'POST /media-url'> = async (app, ctx) => {
  const { can } = accessTo(app.strapi, ctx);
  demand(can.create() || can.update());
  const { url } = readUrl(ctx);
  validateForPage({ mediaUrl: url });
  if (!app.settings.bases.mediaUrl) {
    await saveSettings(app, async (stored) => ({ mediaUrl: url, ...stored }));
  }
  return app.settings.bases;
};
