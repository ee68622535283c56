import { validateYupSchemaSync, yup } from '@strapi/utils';
import type { Context } from 'koa';

import { FIELD_NAMES, GROUPS, LIMITS, LINE_KINDS, SETTING_GROUPS } from '../shared';
import type {
  Bases,
  Field,
  Group,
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
const videos = yup.array(yup.object(ref)).max(500).required();
const offset = yup.number().integer().min(0).max(1e9).default(0);

export const readRef = reader<VideoRef>(ref);

export const readRefs = reader<{ videos: VideoRef[] }>({ videos });

export const readValues = reader<VideoRef & { values: Unchecked }>({
  ...ref,
  values: yup.object().required(),
});

export const readUrl = reader<{ url: string }>({ url: yup.string().trim().max(4096).required() });

export const readOffset = reader<{ offset: number }>({ offset });

export const readGroup = reader<{ group: Group; offset: number }>({
  group: yup.mixed().oneOf(Array.from(GROUPS)).required(),
  offset,
});

export const readRestriction = reader<RestrictionRequest>({
  videos,
  field: yup.string().oneOf(['restriction', 'platform']).required(),
  applyToLive: yup.boolean().default(false),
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
