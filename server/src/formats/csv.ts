import { stringify } from 'csv-stringify/sync';

// A spreadsheet would run the first as a formula, and rewrite the second as a number or a date.
const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NUMBER_LIKE =
  /^(?!(?:0|[1-9]\d{0,10})(?:\.\d*[1-9])?$)(?:[\d(.][\d\s.,:/%()e+-]*|true|false)$/i;

/** Text that only looks guarded is guarded too, so that one apostrophe can always be taken off. */
function needsGuard(text: string): boolean {
  const bare = text.replace(/^[\s']+/, '');
  return FORMULA.test(bare) || (bare.length < 100 && NUMBER_LIKE.test(bare));
}

const guard = (text: string): string => (needsGuard(text) ? `'${text}` : text);

export const unguard = (cell: string): string =>
  cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell;

/** Rows in which every cell stays text when a spreadsheet opens them. */
export const csvRows = (rows: string[][]): string =>
  stringify(
    rows.map((cells) => cells.map(guard)),
    { record_delimiter: 'windows', quoted: true }
  );

/** The byte order mark makes Excel read the file as UTF-8. */
export const csvHeader = (names: string[]): string => `\ufeff${csvRows([names])}`;
