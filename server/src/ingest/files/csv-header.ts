import { parse } from 'csv-parse/sync';

import { FIELD_NAMES, FIELDS, type Field } from '../../shared';
import { unreadableFile } from './found';

/** The last three stand for attributes, which a spreadsheet keeps in columns of their own. */
export type Column = Field | 'restrictionRelationship' | 'platformRelationship' | 'currency';

const simplify = (header: string): string => header.toLowerCase().replace(/[^\p{L}\d]/gu, '');

// A sitemap's tag names, once simplified, are the field names.
const COLUMNS = new Map<string, Column>([
  ['currency', 'currency'],
  ['pricecurrency', 'currency'],
  ['restrictionrelationship', 'restrictionRelationship'],
  ['platformrelationship', 'platformRelationship'],
  ...FIELD_NAMES.flatMap((field) => {
    const { label, headers = [] } = FIELDS[field];
    return [field, label, ...headers].map((name) => [simplify(name), field] as const);
  }),
]);

export const columnNamed = (header: string): Column | undefined =>
  header.length > 100
    ? undefined
    : (COLUMNS.get(simplify(header)) ??
      COLUMNS.get(simplify(header.replace(/^\W*(?:video|media):/i, ''))));

const knownColumnsIn = (cells: string[]): number =>
  new Set(cells.flatMap((cell) => columnNamed(cell) ?? [])).size;

export const CSV_OPTIONS = {
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  max_record_size: 2 ** 20,
};

interface Layout {
  delimiter: string;
  /** The header's, counted from 0. */
  row: number;
  /** The header's, unless the rows below all end in a separator too many. */
  width: number;
}

function widthOf([header, ...below]: string[][]): number {
  const widths = below.filter((cells) => cells.some(Boolean)).map(({ length }) => length);
  return Math.max(header.length, widths.length > 1 ? Math.min(...widths) : 0);
}

/** The separator is the one that makes a header of some row near the top. */
export function findHeader(start: string): Layout {
  let found = { delimiter: ',', row: 0, width: 0, known: 1 };
  for (const delimiter of [',', ';', '\t', '|']) {
    const rows: string[][] = parse(start, {
      ...CSV_OPTIONS,
      delimiter,
      to: 50,
      skip_records_with_error: true,
    });
    rows.forEach((cells, row) => {
      const known = knownColumnsIn(cells);
      if (known > found.known) found = { delimiter, row, known, width: widthOf(rows.slice(row)) };
    });
  }
  if (found.known > 1) return found;
  throw unreadableFile(
    'this is not XML, nor a CSV file with a header row. The header needs names such as "Page URL" and "Title": see the template.'
  );
}
