import { Readable } from 'node:stream';

import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import { csvHeader, csvRows } from '../formats/csv';
import { allLines } from '../ingest/reports/store';
import { exportCsv } from '../reports/export';
import type { Runtime } from '../runtime';
import { FIELDS, isField, type ShownLine } from '../shared';
import { accessTo } from './access';
import { findView, shown, type View } from './import-reports';
import { readLocale, readRun } from './input';

export type Download = (app: Runtime, ctx: Context) => Promise<void>;

function send(ctx: Context, name: string, csv: AsyncIterable<string>): void {
  ctx.attachment(name);
  ctx.type = 'text/csv; charset=utf-8';
  ctx.set('Cache-Control', 'no-store');
  // Half a file must not pass for the whole.
  ctx.body = Readable.from(csv, { objectMode: false }).on('error', () => ctx.res.destroy());
}

export const downloadVideos: Download = async (app, ctx) => {
  const { locale } = readLocale(ctx);
  const { readableFields, keep } = accessTo(app.strapi, ctx);
  const fields = await readableFields(locale);
  send(ctx, 'videos.csv', exportCsv(app, { locale, fields, keep: (rows) => keep('read', rows) }));
};

const REPORT_HEADER = [
  'Result',
  'Where',
  'Title',
  'Locale',
  'Document id',
  'Entry',
  'Field',
  'Old value',
  'New value',
  'Message',
];

/** A row for each problem and each change, or one for a video that has neither. */
function rowsOf({
  kinds,
  where,
  title,
  locale,
  documentId,
  problems,
  changes,
}: ShownLine): string[][] {
  const label = (field: string | null): string =>
    field && isField(field) ? FIELDS[field].label : '';
  const details = [
    ...problems.map(({ severity, field, message }) => [severity, label(field), '', '', message]),
    ...changes.map(({ field, from, to, isKept }) => [
      isKept ? 'kept' : 'change',
      label(field),
      from,
      to,
      '',
    ]),
  ];
  const video = [kinds.join(' '), where, title ?? '', locale, documentId ?? ''];
  return (details.length ? details : [Array(5).fill('')]).map((detail) => [...video, ...detail]);
}

async function* reportCsv({ strapi }: Runtime, view: View): AsyncGenerator<string> {
  yield csvHeader(REPORT_HEADER);
  for await (const lines of allLines(strapi, view.run.id)) {
    const readable = lines.filter(({ locale }) => view.locales.includes(locale));
    yield csvRows(readable.flatMap((line) => rowsOf(shown(view, line))));
  }
}

export const downloadReport: Download = async (app, ctx) => {
  const view = await findView(app, ctx, readRun(ctx).run);
  if (!view) throw new errors.NotFoundError();
  send(ctx, 'import-report.csv', reportCsv(app, view));
};
