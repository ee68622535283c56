import path from 'node:path';

import type { Core } from '@strapi/strapi';

import { PLUGIN_ID, SINGLE_SETTINGS } from '../shared';
import type {
  Bases,
  FeedFilter,
  NamedFeed,
  PageSettings,
  PageSource,
  ScheduledImport,
  Source,
  VideoSitemapConfig,
} from '../shared';
import type { Background } from '../util/background';
import { toBase } from './schema';

/** With `toVideos` or without. `mainField` is the Content Manager's, for the type. */
export type AnySource = Partial<PageSource & Source> & { uid: string; mainField?: string };

/** The settings that decide which videos a feed has, and what it says of each. */
export interface Terms {
  filter: FeedFilter;
  bases: Bases;
}

/** One object, whose keys are replaced when the settings page is saved. */
export interface Settings {
  bases: Bases;
  /** What `mediaUrl` has been. Entries' texts still have uploads at these addresses. */
  formerMediaUrls: string[];
  feedsUrl?: string;
  mrss: {
    title: string;
    description: string;
    language?: string;
    pageSize: number;
    enabled: boolean;
  };
  feeds: Record<string, NamedFeed>;
  /** What each feed's terms were until a time, the latest first. The main feed's name is empty. */
  formerTerms: Record<string, (Terms & { until: number })[] | undefined>;
  seekParameter?: string;
  hasSeveralLocales: boolean;
  webhooks: string[];
  sources: AnySource[];
  youtubeApiKey?: string;
  imports: Record<string, ScheduledImport & { everyMinutes: number }>;
  checks: { everyHours?: number };
  cache: { directory: string; maxBytes: number };
  outbound: {
    allowedHosts: string[];
    timeoutMs: number;
    proxies: { http?: string; https?: string };
    oembedEndpoints: Record<string, string>;
    youtubeApiUrl: string;
  };
}

/** What nearly every part of the server needs. */
export interface App {
  strapi: Core.Strapi;
  settings: Settings;
  background: Background;
}

export const configOf = (strapi: Core.Strapi): VideoSitemapConfig =>
  strapi.config.get(`plugin::${PLUGIN_ID}`);

/** A key that is undefined, as from an unset environment variable, is not given. */
const over = <Values extends object>(below?: Values, above?: Values): Values =>
  Object.assign(
    {},
    below,
    Object.fromEntries(Object.entries(above ?? {}).filter(([, value]) => value !== undefined))
  );

export function asPageSettings(config: VideoSitemapConfig): PageSettings {
  const { mrss, checks, feeds, imports, sources = [] } = config;
  return {
    ...Object.fromEntries(SINGLE_SETTINGS.map((name) => [name, config[name]])),
    mrss,
    checks,
    feeds,
    imports,
    sources: Object.fromEntries(sources.map((source) => [source.uid, source])),
  };
}

/** What config/plugins gives wins over what the settings page has stored. */
export function mergedConfig(
  strapi: Core.Strapi,
  { sources = {}, ...stored }: PageSettings
): VideoSitemapConfig {
  const file = configOf(strapi);
  const others = Object.values(sources).filter(
    ({ uid }) => !file.sources?.some((source) => source.uid === uid)
  );
  return {
    ...over<VideoSitemapConfig>(stored, file),
    mrss: over(stored.mrss, file.mrss),
    checks: over(stored.checks, file.checks),
    feeds: over(stored.feeds, file.feeds),
    imports: over(stored.imports, file.imports),
    sources: [...(file.sources ?? []), ...(others as PageSource[])],
  };
}

export const sourceOf = ({ sources }: Settings, uid: string): AnySource | undefined =>
  sources.find((source) => source.uid === uid);

export function readSettings(strapi: Core.Strapi, stored: PageSettings = {}): Settings {
  const config = mergedConfig(strapi, stored);
  const serverUrl = toBase(strapi.config.get<string>('server.url'));
  const proxyFor = (scheme: string): string | undefined =>
    ['fetch', scheme, 'global']
      .map((key) => strapi.config.get<string>(`server.proxy.${key}`))
      .find(Boolean);
  const siteUrl = toBase(config.siteUrl);
  const site = siteUrl ? new URL(siteUrl).hostname : undefined;
  return {
    bases: {
      siteUrl,
      mediaUrl: toBase(config.mediaUrl) ?? serverUrl,
      dailymotionPlayer: config.dailymotionPlayer,
    },
    formerMediaUrls: [],
    feedsUrl: toBase(config.feedsUrl) ?? serverUrl,
    mrss: {
      title: config.mrss?.title ?? (site ? `Videos from ${site}` : 'Videos'),
      description: config.mrss?.description ?? 'All videos, newest first.',
      pageSize: config.mrss?.pageSize ?? 100,
      language: config.mrss?.language,
      enabled: config.mrss?.enabled ?? true,
    },
    feeds: config.feeds ?? {},
    formerTerms: {},
    seekParameter: config.seekParameter,
    hasSeveralLocales: false,
    webhooks: config.webhooks ?? [],
    sources: config.sources ?? [],
    youtubeApiKey: config.youtubeApiKey,
    imports: Object.fromEntries(
      Object.entries(config.imports ?? {}).map(([name, entry]) => [
        name,
        { ...entry, everyMinutes: entry.everyMinutes ?? 60 },
      ])
    ),
    checks: config.checks ?? {},
    cache: {
      directory: path.resolve(strapi.dirs.app.root, config.cache?.directory ?? `.tmp/${PLUGIN_ID}`),
      maxBytes: (config.cache?.maxMegabytes ?? 1024) * 2 ** 20,
    },
    outbound: {
      allowedHosts: config.outbound?.allowedHosts?.map((host) => host.toLowerCase()) ?? [],
      timeoutMs: (config.outbound?.timeoutSeconds ?? 10) * 1000,
      proxies: { http: proxyFor('http'), https: proxyFor('https') },
      oembedEndpoints: config.outbound?.oembedEndpoints ?? {},
      youtubeApiUrl:
        config.outbound?.youtubeApiUrl ?? 'https://www.googleapis.com/youtube/v3/videos',
    },
  };
}
