import type { Core } from '@strapi/strapi';

import { deleteUnseen } from '../db/dialect';
import { whileLocked } from '../db/locks';
import { idsOf } from '../db/transactions';
import type { App } from '../settings';
import {
  approve,
  isRecord,
  outdatedFacts,
  readFilledFrom,
  toStorable,
  toTime,
  VIDEO_UID,
  type Unchecked,
} from '../shared';
import { extendValidator } from '../strapi/documents';
import { defaultLocale } from '../strapi/plugins';
import { groupBy } from '../util/batches';
import { BOOKKEEPING_TYPES, type Row } from './columns';
import { addExactDates } from './exact-dates';
import { asOverrides, demandOverrideOnly } from './overrides';
import { refusal } from './refusal';
import { lockVideos, setColumns, versionsOf } from './table';

export interface WriteParams {
  documentId?: string;
  locale?: string | string[];
  status?: string;
  data?: Record<string, unknown>;
}

const UNLINKED = {
  imported: null,
  wasUnpublished: null,
  sourceEntry: null,
  sourceMemory: null,
  absenceCauses: null,
};

export const WRITES = [
  'create',
  'update',
  'clone',
  'publish',
  'unpublish',
  'discardDraft',
  'delete',
];

/**
 * Runs each write to a video in a transaction that holds it. Add it at register, before any other
 * middleware can wait: bulk publish runs its documents side by side, and one that joined the
 * transaction after another's refusal would commit on its own.
 */
export function lockWrites(strapi: Core.Strapi): void {
  strapi.documents.use(({ uid, action, params }, next) => {
    if (uid !== VIDEO_UID || !WRITES.includes(action)) return next();
    const { documentId } = params as WriteParams;
    return whileLocked(strapi, uid, documentId ? [String(documentId)] : [], async () => next());
  });
}

function storableData(data: Record<string, unknown>): ReturnType<typeof toStorable> {
  const { values, problems } = toStorable(data);
  const others = Object.entries(data).filter(([name]) => !Object.hasOwn(BOOKKEEPING_TYPES, name));
  const filled = data.filledFrom !== undefined && { filledFrom: readFilledFrom(data.filledFrom) };
  return { values: { ...Object.fromEntries(others), ...values, ...filled }, problems };
}

/** Throws unless the video may be published. Gives the publication date to set, if one is due. */
function demandApproval({ settings }: App, input: Unchecked, live?: Row): Date | undefined {
  const { problems, date } = approve(input, settings.bases, live?.publicationDate);
  if (problems.length) throw refusal('published', input, problems);
  return date;
}

async function approveDrafts(app: App, rows: Row[]): Promise<void> {
  for (const versions of groupBy(rows, (row) => row.locale).values()) {
    const { draft, live } = versionsOf(versions);
    const date = draft && demandApproval(app, draft, live);
    if (date) await setColumns(app.strapi, [draft], addExactDates({ publicationDate: date }));
  }
}

/** Publishing dates a video to the millisecond, within its life. An editor types whole minutes. */
function keepsAutomaticDate({ publicationDate: given }: Unchecked, original: Row): boolean {
  const date = toTime(original.publicationDate);
  const isAutomatic =
    date % 60_000 > 0 && date > toTime(original.createdAt) - 60_000 && date <= Date.now();
  return isAutomatic && (given === undefined || toTime(given) === date);
}

function approveData(app: App, params: WriteParams, action: string, rows: Row[]): Unchecked {
  const { values, problems } = storableData(params.data ?? {});
  const { draft, live } = versionsOf(rows);
  Object.assign(values, draft && outdatedFacts(draft, values));
  if (action === 'clone' && draft && keepsAutomaticDate(values, draft)) {
    values.publicationDate = null;
  }
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const merged = { ...draft, ...Object.fromEntries(given) };
  const publishes = action !== 'clone' && params.status === 'published';
  const date = publishes ? demandApproval(app, merged, live) : undefined;
  if (problems.length) throw refusal('saved', merged, problems);
  const isOverride = action === 'update' && draft?.sourceEntry;
  const data = isOverride ? asOverrides(values, draft, app.settings.bases) : values;
  return date ? { ...data, publicationDate: date } : data;
}

/**
 * Applies the rules before anything is written, since a caller that catches the error inside its
 * own transaction would commit what was. Added at bootstrap, so it sees what the app's own
 * middlewares have filled in.
 */
export function enforceRules(app: App): void {
  const { strapi } = app;
  extendValidator(strapi, (video) => demandApproval(app, video));
  strapi.documents.use(async (context, next) => {
    const { uid, action } = context;
    if (uid !== VIDEO_UID || !WRITES.includes(action)) return next();

    const params = { ...context.params } as WriteParams;
    params.locale ||= await defaultLocale(strapi);
    const everyLocale =
      action === 'create' || !params.documentId
        ? []
        : await lockVideos(strapi, [String(params.documentId)]);
    const locales = [params.locale].flat();
    const rows = everyLocale.filter(
      ({ locale }) => params.locale === '*' || locales.includes(locale ?? '')
    );
    if (action === 'update' && !everyLocale.length) return null;
    if (everyLocale.some((row) => row.sourceEntry) && strapi.requestContext.get()?.state.auth) {
      demandOverrideOnly({ ...params, action }, rows, app.settings.bases);
    }

    if (action === 'publish') await approveDrafts(app, rows);
    else if (isRecord(params.data) || action === 'update' || action === 'clone') {
      params.data = approveData(app, params, action, rows);
    }
    if (action === 'clone') {
      params.data = { ...params.data, ...UNLINKED };
    }
    Object.assign(context, { params });
    const result = await next();

    const { draft, live } = versionsOf(rows);
    if (action === 'unpublish' && live) await setColumns(strapi, rows, { wasUnpublished: true });
    const replacesLive =
      action === 'publish' || (action === 'update' && params.status === 'published');
    if (draft && live && replacesLive) {
      await deleteUnseen(strapi, { id: idsOf(rows.filter((row) => row.publishedAt)) });
    }
    return result;
  });
}
