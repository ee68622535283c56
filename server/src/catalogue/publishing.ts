import { errors } from '@strapi/utils';

import { atomically, deleteRows, readsSnapshot, run } from '../db/transactions';
import type { App } from '../settings';
import { VIDEO_UID } from '../shared/ids';
import { checkVideo, dueDate } from '../shared/rules/check';
import { toStorable } from '../shared/rules/storable';
import type { Unchecked } from '../shared/video/types';
import { isRecord } from '../shared/video/values';
import { groupBy } from '../util/batches';
import { BOOKKEEPING_TYPES, type Row } from './columns';
import { lockDocuments } from './locks';
import { refusal } from './refusal';
import { aliased, defaultLocale, versionsOf, VIDEO_COLUMNS, videoTable } from './table';

export interface WriteParams {
  documentId?: string;
  locale?: string | string[];
  status?: string;
  data?: Record<string, unknown>;
}

const WRITES = ['create', 'update', 'clone', 'publish', 'unpublish', 'discardDraft', 'delete'];

export const isWrite = (action: string): boolean => WRITES.includes(action);

/**
 * Joins the caller's transaction before any other middleware can wait. Bulk publish runs its
 * documents side by side, and one that joined after another's refusal would commit on its own.
 */
export function makeWritesAtomic({ strapi }: App): void {
  strapi.documents.use(({ uid, action, params }, next) => {
    if (uid !== VIDEO_UID || !isWrite(action)) return next();
    const { documentId } = params as WriteParams;
    return atomically(strapi, async () => {
      // The snapshot is taken at the first plain read, so lock before any middleware makes one.
      if (documentId && (await readsSnapshot(strapi))) {
        await lockDocuments(strapi, uid, [String(documentId)]);
      }
      return next();
    });
  });
}

/** The lock makes concurrent publishes of one video take turns; else each would leave a row. */
async function lockVersions({ strapi }: App, { documentId }: WriteParams): Promise<Row[]> {
  if (!documentId) return [];
  const columns = [...VIDEO_COLUMNS, ...aliased(['sourceEntry'])];
  return lockDocuments(strapi, VIDEO_UID, [String(documentId)], columns);
}

function storableData(data: Record<string, unknown>): ReturnType<typeof toStorable> {
  const { values, problems } = toStorable(data);
  const others = Object.entries(data).filter(([name]) => !Object.hasOwn(BOOKKEEPING_TYPES, name));
  return { values: { ...Object.fromEntries(others), ...values }, problems };
}

/** Throws unless the video may be published. Gives the publication date to set, if one is due. */
function approve({ settings }: App, input: Unchecked, live: Row | undefined): Date | undefined {
  const { valid, video, problems } = checkVideo(input, settings.bases);
  if (!valid) throw refusal('published', input, problems);
  return dueDate(video, live?.publicationDate);
}

const setOnRows = ({ strapi }: App, rows: Row[], values: object): Promise<unknown> =>
  run(
    strapi,
    videoTable(strapi)
      .whereIn(
        'id',
        rows.map(({ id }) => id)
      )
      .update(values)
  );

async function approveDrafts(app: App, rows: Row[]): Promise<void> {
  for (const versions of groupBy(rows, (row) => row.locale).values()) {
    const { draft, live } = versionsOf(versions);
    const date = draft && approve(app, draft, live);
    if (date) await setOnRows(app, [draft], { publication_date: date });
  }
}

function approveData(app: App, params: WriteParams, action: string, rows: Row[]): Unchecked {
  const { values, problems } = storableData(params.data ?? {});
  const { draft, live } = versionsOf(rows);
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const merged = { ...draft, ...Object.fromEntries(given) };
  const publishes = action !== 'clone' && params.status === 'published';
  const date = publishes ? approve(app, merged, live) : undefined;
  if (problems.length) throw refusal('saved', merged, problems);
  return date ? { ...values, publicationDate: date } : values;
}

/**
 * Applies the rules before anything is written, since a caller that catches the error inside its
 * own transaction would commit what was. Added at bootstrap, so it sees what the app's own
 * middlewares have filled in.
 */
export function enforceRules(app: App): void {
  const { strapi } = app;
  strapi.documents.use(async (context, next) => {
    const { uid, action } = context;
    if (uid !== VIDEO_UID || !isWrite(action)) return next();

    const params = { ...context.params } as WriteParams;
    params.locale ||= await defaultLocale(strapi);
    const everyLocale = action === 'create' ? [] : await lockVersions(app, params);
    const locales = [params.locale].flat();
    const rows = everyLocale.filter(
      ({ locale }) => params.locale === '*' || locales.includes(locale ?? '')
    );
    if (action === 'update' && !everyLocale.length) return null;
    if (everyLocale.some((row) => row.sourceEntry) && strapi.requestContext.get()?.state.auth) {
      throw new errors.ApplicationError(
        'This video follows another entry. Edit that entry instead.'
      );
    }

    if (action === 'publish') await approveDrafts(app, rows);
    else if (isRecord(params.data) || action === 'update') {
      params.data = approveData(app, params, action, rows);
    }
    if (action === 'clone') {
      params.data = { ...params.data, imported: null, wasUnpublished: null, sourceEntry: null };
    }
    Object.assign(context, { params });
    const result = await next();

    const { draft, live } = versionsOf(rows);
    if (action === 'unpublish' && live) await setOnRows(app, rows, { was_unpublished: true });
    const replacesLive =
      action === 'publish' || (action === 'update' && params.status === 'published');
    if (draft && live && replacesLive && (await readsSnapshot(strapi))) {
      // Strapi has replaced only the published rows that the snapshot holds.
      await deleteRows(
        strapi,
        VIDEO_UID,
        rows.filter((row) => row.publishedAt)
      );
    }
    return result;
  });
}
