import { isModified } from '../catalogue/bulk';
import type { Row } from '../catalogue/columns';
import { restoreDates } from '../catalogue/exact-dates';
import { aliased, guidOf, versionsOf, VIDEO_COLUMNS, videoTable } from '../catalogue/table';
import { csvHeader, csvRows } from '../formats/csv';
import type { App } from '../settings';
import { FIELD_NAMES, FIELDS, spell, toTime, type Field } from '../shared';
import { groupBy, yieldToRequests } from '../util/batches';
import { listingOf } from './listing';

const COLUMNS = [...VIDEO_COLUMNS, ...aliased(['updatedAt', 'listedFrom', 'listedUntil'])];
const ROWS_A_STEP = 200;

export interface ExportOptions {
  locale?: string;
  fields?: Field[];
  /** Keeps the videos that the reader may see. */
  keep?(rows: Row[]): Promise<Row[]>;
  onVideos?(count: number): void;
}

/** By document id, which no edit changes, so a video that is saved meanwhile is still given once. */
async function* wholeDocuments({ strapi }: App, locale?: string): AsyncGenerator<Row[]> {
  for (let after = '', limit = ROWS_A_STEP; ; await yieldToRequests()) {
    const query = videoTable(strapi).select(COLUMNS).where('document_id', '>', after);
    const rows: Row[] = await query
      .where(locale ? { locale } : {})
      .orderBy('document_id')
      .limit(limit);
    if (rows.length < limit) return yield restoreDates(rows);
    // The last document may have more rows, so the next step reads it again.
    const whole = rows.filter(({ documentId }) => documentId !== rows[limit - 1].documentId);
    if (whole.length) after = whole[whole.length - 1].documentId;
    else limit *= 2;
    yield restoreDates(whole);
  }
}

/** Every video's draft as a row of CSV, with the state of its published version unless that is behind. */
export async function* exportCsv(
  app: App,
  { locale, fields = FIELD_NAMES, keep, onVideos }: ExportOptions
): AsyncGenerator<string> {
  yield csvHeader([
    'id',
    'locale',
    'state',
    ...fields.map((field) => FIELDS[field].label),
    'updatedAt',
  ]);
  for await (const rows of wholeDocuments(app, locale)) {
    const videos = [...groupBy(keep ? await keep(rows) : rows, guidOf).values()];
    onVideos?.(videos.length);
    yield csvRows(
      videos.map((versions) => {
        const { draft = versions[0], live } = versionsOf(versions);
        return [
          draft.documentId,
          draft.locale ?? '',
          isModified({ draft, live }) ? 'modified' : listingOf(live, app.settings.bases).state,
          ...fields.map((field) => spell(field, draft[field])),
          new Date(toTime(draft.updatedAt) || 0).toISOString(),
        ];
      })
    );
  }
}
