import { validateYupSchemaSync, yup } from '@strapi/utils';
import type { Context } from 'koa';

import {
  COUNTRIES,
  FIELD_NAMES,
  GROUPS,
  LIMITS,
  LINE_KINDS,
  OPERATIONS,
  ORIGINS,
  PLATFORMS,
  RIGHTS,
  SETTING_GROUPS,
} from '../shared';
import type {
  Bases,
  Field,
  VideoFilter,
  PageSource,
  SettingChange,
  ImportOptions,
  LineKind,
  RestrictionRequest,
  Unchecked,
  VideoRef,
} from '../shared';

/* The shapes of admin requests. A wrong one is answered with 400. */

const reader =
  <Shape>(shape: Parameters<typeof yup.object>[0]) =>
  ({ method, query, request }: Context): Shape =>
    validateYupSchemaSync(yup.object(shape).required(), { strict: false })(
      (method === 'POST' ? request.body : query) ?? {}
    );

// A colon would let an id pass for another locale's guid.
const NO_COLON = /^[^:]*$/;
const ref = {
  documentId: yup.string().max(255).matches(NO_COLON).default(''),
  locale: yup.string().max(255).nullable().default(null),
};
const oneOf = (choices: Iterable<string>) => yup.string().oneOf([...choices]);
const videos = yup.array(yup.object(ref)).max(500).required();
const offset = yup.number().integer().min(0).max(1e9).default(0);

export const readRef = reader<VideoRef>(ref);

export const readRefs = reader<{ videos: VideoRef[] }>({ videos });

export const readValues = reader<VideoRef & { values: Unchecked; unseen?: Field[] }>({
  ...ref,
  values: yup.object().required(),
  unseen: yup.array(oneOf(FIELD_NAMES)).max(FIELD_NAMES.length),
});

export const readUrl = reader<{ url: string }>({ url: yup.string().trim().max(4096).required() });

/** It may be embed code. */
export const readLink = reader<{ url: string }>({
  url: yup.string().trim().max(LIMITS.rawValue).required(),
});
export const readOffset = reader<{ offset: number }>({ offset });

export const readRestriction = reader<RestrictionRequest>({
  field: oneOf(RIGHTS).required(),
  operation: oneOf(OPERATIONS).default('replace'),
  applyToLive: yup.boolean().default(false),
  allLocales: yup.boolean().default(false),
});

// A form sends an empty text for what was left out.
const optional = (limit: number) =>
  yup
    .string()
    .trim()
    .max(limit)
    .transform((text) => text || undefined);

export const readImport = reader<ImportOptions & { url?: string }>({
  url: optional(4096),
  name: optional(4096),
  page: optional(4096),
  locale: optional(255),
  publish: yup.boolean().default(false),
  dryRun: yup.boolean().default(false),
  skipDeadFiles: yup.boolean().default(false),
});

const time = yup.number().integer().min(0).max(Date.UTC(9999, 0));
const filter = {
  group: oneOf(GROUPS),
  title: optional(255),
  locale: optional(255),
  country: oneOf(COUNTRIES),
  platform: oneOf(PLATFORMS),
  hidden: yup.boolean(),
  tag: optional(LIMITS.tag),
  origin: oneOf(ORIGINS),
  expiresFrom: time,
  expiresBefore: time,
};
// Other keys, such as the offset, would count as filters.
const onlyFilters = (given: VideoFilter): VideoFilter =>
  Object.fromEntries(Object.entries(given).filter(([name]) => name in filter));
export const readFilter = (ctx: Context): VideoFilter =>
  onlyFilters(reader<VideoFilter>(filter)(ctx));
export const readFilterOfJob = reader<{ filter: VideoFilter }>({
  filter: yup.object(filter).required(),
});
export const readLocale = reader<{ locale?: string }>({ locale: optional(255) });

export const readName = reader<{ name: string }>({ name: yup.string().max(255).required() });

const id = yup.number().integer().min(1).max(LIMITS.integer).required();

export const readRun = reader<{ run: number }>({ run: id });

export const readLine = reader<{ run: number; line: number }>({ run: id, line: id });

export const readLines = reader<{ run: number; kind?: LineKind; offset: number }>({
  run: id,
  kind: yup.mixed().oneOf(Array.from(LINE_KINDS)),
  offset,
});

export const readOverride = reader<VideoRef & { field: Field }>({
  ...ref,
  field: yup.string().oneOf(FIELD_NAMES).required(),
});

export const readEntry = reader<VideoRef & { uid: string }>({
  ...ref,
  uid: yup.string().max(255).required(),
});

export const readSource = reader<{ source: PageSource } & Bases>({
  source: yup.object().required(),
});

const change = yup.object({
  group: yup.mixed().oneOf(Array.from(SETTING_GROUPS)),
  name: yup.string().max(150).notOneOf(['__proto__']).required(),
});

export const readChanges = reader<{ changes: SettingChange[] }>({
  changes: yup.array(change).max(20).required(),
});
