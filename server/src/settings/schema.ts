import { errors, validateYupSchemaSync, yup } from '@strapi/utils';

import { COUNTRIES, isRecord, parseUrl, PROVIDERS, readLanguage } from '../shared';

const NAME = /^[a-z\d]+(?:[-_][a-z\d]+)*$/i;
const HOST_AND_PORT = /^(?:[^\s/:@?#]+|\[[a-f\d:]+\])(?::\d+)?$/i;

export function toBase(text: string | undefined): string | undefined {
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

const oneOrMore = () =>
  yup.lazy((given) =>
    Array.isArray(given) ? yup.array(text().required()).min(1).max(100) : text()
  );

const CHANNEL = {
  title: text(),
  description: text(),
  language: textThat(
    'a language code, such as en or pt-BR',
    (tag) => /^[a-z\d-]+$/i.test(tag) && Boolean(readLanguage(tag))
  ),
  pageSize: yup.number().integer().min(1).max(1000),
};

// Yup's own message for a wrong type would quote the value.
const secret = () => text().typeError('${path} must be text').max(255).required();

const namedFeed = group({
  ...CHANNEL,
  order: yup.string().oneOf(['published', 'modified']),
  auth: group({
    user: textThat('a name with no colon', (user) => /^[^:]{1,255}$/.test(user)).required(),
    password: secret(),
  }).typeError('${path} must have a user and a password'),
  takedownDays: yup.number().min(0).max(3650),
  country: textThat('an ISO 3166-1 alpha-2 code, such as DE', (code) =>
    COUNTRIES.has(code.toUpperCase())
  ),
  download: yup.boolean(),
  locale: oneOrMore(),
  host: textThat('a host name, such as www.example.com', (host) => /^[^\s/:@?#]+$/.test(host)),
  category: oneOrMore(),
  tag: oneOrMore(),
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

const pagePattern = () =>
  textThat('a path or URL, such as /blog/:slug', (page) =>
    /^(?:https?:\/\/[^\s/]|\/(?!\/))\S{0,2000}$/.test(page)
  );

const page = (isRequired: boolean) =>
  yup.lazy((given: unknown) => {
    const locales = isRecord(given) ? Object.keys(given) : [];
    if (!locales.length) return isRequired ? pagePattern().required() : pagePattern();
    return yup.object(Object.fromEntries(locales.map((code) => [code, pagePattern().required()])));
  });

const pageSource = group({
  uid: text().required(),
  page: page(true),
  fields: yup.array(text().required()).min(1),
  title: text(),
  description: text(),
  thumbnail: text(),
}).required();

const codedSource = group({
  uid: text().required(),
  page: page(false),
  populate: yup.mixed(),
  toVideos: yup
    .mixed()
    .test('function', '${path} must be a function', (v) => v instanceof Function),
}).required();

const byName = (entry: typeof namedFeed) =>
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
  mrss: group({ ...CHANNEL, enabled: yup.boolean() }),
  seekParameter: textThat('the name of a query parameter, such as t', (name) =>
    /^[\w.-]{1,50}$/.test(name)
  ),
  webhooks: yup
    .array(textThat('the id of a webhook, such as "1"', (id) => /^\d{1,9}$/.test(id)).required())
    .max(100),
  feeds: byName(namedFeed),
  imports: byName(scheduledImport),
  sources: yup.array(
    yup.lazy((given) => (Object(given).toVideos ? codedSource : pageSource)) as never
  ),
  youtubeApiKey: textThat('a key of letters, digits, - and _', (key) => /^[\w-]{1,255}$/.test(key)),
  dailymotionPlayer: textThat('the id of a player, such as xabc1', (id) =>
    /^[a-z\d]{1,20}$/i.test(id)
  ),
  checks: group({ everyHours: yup.number().positive() }),
  cache: group({ directory: text(), maxMegabytes: yup.number().min(0) }),
  outbound: group({
    allowedHosts: yup.array(
      textThat('a host, such as localhost:3000', (host) => HOST_AND_PORT.test(host))
    ),
    youtubeApiUrl: endpoint(),
    timeoutSeconds: yup.number().positive().max(600),
    oembedEndpoints: group(
      Object.fromEntries(Object.keys(PROVIDERS).map((id) => [id, endpoint()]))
    ),
  }),
}).label('the config');

export function validateConfig(config: unknown): void {
  schema.validateSync(config, { strict: true });
}

/** The same, with an error that Strapi answers with 400 and a message for each path. */
export function validateForPage(config: unknown): void {
  try {
    validateYupSchemaSync(schema, { strict: true, abortEarly: false })(config);
  } catch (error) {
    // The value at fault may be a whole group, with the secrets of its other entries.
    if (error instanceof errors.YupValidationError) {
      error.details.errors.forEach((fault) => Reflect.deleteProperty(fault, 'value'));
    }
    throw error;
  }
}
