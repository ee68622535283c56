import path from 'node:path';

import type { Core } from '@strapi/strapi';
import { yup } from '@strapi/utils';

import { parseUrl, PLUGIN_ID, PROVIDERS } from '../shared';
import type { Bases, FeedFilter, ScheduledImport, Source, VideoSitemapConfig } from '../shared';
import type { Background } from '../util/background';

export interface Settings {
  bases: Bases;
  feedsUrl?: string;
  mrss: { title: string; description: string; pageSize: number };
  feeds: Record<string, FeedFilter>;
  sources: Source[];
  imports: Record<string, ScheduledImport & { everyMinutes: number }>;
  cache: { directory: string; maxBytes: number };
  outbound: { allowedHosts: string[]; timeoutMs: number; oembedEndpoints: Record<string, string> };
}

/** What nearly every part of the server needs. */
export interface App {
  strapi: Core.Strapi;
  settings: Settings;
  background: Background;
}

const NAME = /^[a-z\d]+(?:[-_][a-z\d]+)*$/i;
const HOST_AND_PORT = /^(?:[^\s/:@?#]+|\[[a-f\d:]+\])(?::\d+)?$/i;

function toBase(text: string | undefined): string | undefined {
  const url = /^https?:\/\//i.test(text ?? '') ? parseUrl(text ?? '') : undefined;
  if (!url || url.search || url.hash || url.username || url.password) return undefined;
  return url.origin + url.pathname.replace(/\/+$/, '');
}

const text = () => yup.string().min(1);
const textThat = (message: string, passes: (value: string) => boolean) =>
  yup.string().test('form', `\${path} must be ${message}`, (v) => v === undefined || passes(v));
const baseUrl = () =>
  textThat('an http(s) URL, such as https://cms.example.com', (url) => Boolean(toBase(url)));
const endpoint = () => textThat('an http(s) URL', (url) => Boolean(toBase(url.split('?')[0])));
const group = (shape: Parameters<typeof yup.object>[0]) =>
  yup.object(shape).noUnknown(true, 'unknown setting in ${path}: ${unknown}');

const feedFilter = group({
  locale: text(),
  host: textThat('a host name, such as www.example.com', (host) => /^[^\s/:@?#]+$/.test(host)),
  category: text(),
  tag: text(),
  requireFile: yup.boolean(),
}).required();

/** What a call and a scheduled import both take. */
export const IMPORT_OPTIONS = {
  locale: text(),
  publish: yup.boolean(),
  missing: yup.string().oneOf(['keep', 'unpublish']),
  page: textThat('a path or URL with :id in it, such as /watch/:id', (page) =>
    /^(?:https?:\/)?\/\S{0,2000}:id\b\S{0,2000}$/.test(page)
  ),
  skipDeadFiles: yup.boolean(),
};

const scheduledImport = group({
  ...IMPORT_OPTIONS,
  url: endpoint().required(),
  everyMinutes: yup.number().positive(),
}).required();

const byName = (entry: typeof feedFilter) =>
  yup.lazy((entries: object | undefined) => {
    const names = Object.keys(entries ?? {}).filter((name) => NAME.test(name));
    return yup
      .object(Object.fromEntries(names.map((name) => [name, entry])))
      .noUnknown(true, '${path}: a name takes letters, digits, - and _ only: ${unknown}')
      .test(
        'distinct',
        '${path}: two names differ only in letter case',
        () => new Set(names.map((name) => name.toLowerCase())).size === names.length
      );
  });

const schema = group({
  siteUrl: textThat(
    'an origin with no path, such as https://www.example.com',
    (url) => toBase(url) !== undefined && toBase(url) === parseUrl(url)?.origin
  ),
  feedsUrl: baseUrl(),
  mediaUrl: baseUrl(),
  mrss: group({
    title: text(),
    description: text(),
    pageSize: yup.number().integer().min(1).max(1000),
  }),
  feeds: byName(feedFilter),
  imports: byName(scheduledImport),
  sources: yup.array(
    group({
      uid: text().required(),
      populate: yup.mixed(),
      toVideos: yup
        .mixed()
        .test('function', '${path} must be a function', (v) => v instanceof Function),
    }).required()
  ),
  cache: group({ directory: text(), maxMegabytes: yup.number().min(0) }),
  outbound: group({
    allowedHosts: yup.array(
      textThat('a host, such as localhost:3000', (host) => HOST_AND_PORT.test(host))
    ),
    timeoutSeconds: yup.number().positive().max(600),
    oembedEndpoints: group(
      Object.fromEntries(Object.keys(PROVIDERS).map((id) => [id, endpoint()]))
    ),
  }),
}).label('the config');

export function validateConfig(config: unknown): void {
  schema.validateSync(config, { strict: true });
}

export function readSettings(strapi: Core.Strapi): Settings {
  const config = strapi.config.get<VideoSitemapConfig>(`plugin::${PLUGIN_ID}`);
  const serverUrl = toBase(strapi.config.get<string>('server.url'));
  const siteUrl = toBase(config.siteUrl);
  const site = siteUrl ? new URL(siteUrl).hostname : undefined;
  return {
    bases: { siteUrl, mediaUrl: toBase(config.mediaUrl) ?? serverUrl },
    feedsUrl: toBase(config.feedsUrl) ?? serverUrl,
    mrss: {
      title: config.mrss?.title ?? (site ? `Videos from ${site}` : 'Videos'),
      description: config.mrss?.description ?? 'All videos, newest first.',
      pageSize: config.mrss?.pageSize ?? 100,
    },
    feeds: config.feeds ?? {},
    sources: config.sources ?? [],
    imports: Object.fromEntries(
      Object.entries(config.imports ?? {}).map(([name, entry]) => [
        name,
        { ...entry, everyMinutes: entry.everyMinutes ?? 60 },
      ])
    ),
    cache: {
      directory: path.resolve(strapi.dirs.app.root, config.cache?.directory ?? `.tmp/${PLUGIN_ID}`),
      maxBytes: (config.cache?.maxMegabytes ?? 1024) * 2 ** 20,
    },
    outbound: {
      allowedHosts: config.outbound?.allowedHosts?.map((host) => host.toLowerCase()) ?? [],
      timeoutMs: (config.outbound?.timeoutSeconds ?? 10) * 1000,
      oembedEndpoints: config.outbound?.oembedEndpoints ?? {},
    },
  };
}
