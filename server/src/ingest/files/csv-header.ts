import { parse } from 'csv-parse/sync';

import { FIELD_NAMES, FIELDS, type Field } from '../../shared';
import { unreadableFile } from './found';

// A spreadsheet keeps the first three, which are attributes in XML, in columns of their own.
const OTHER_COLUMNS = {
  restrictionRelationship: [],
  platformRelationship: [],
  currency: ['price currency'],
  id: ['guid'],
  locale: [],
  updatedAt: [],
  state: [],
} satisfies Record<string, string[]>;

export type Column = Field | keyof typeof OTHER_COLUMNS;

/** Of two headers that mean one column, that of the lower rank is read. */
interface Meaning {
  column: Column;
  rank: number;
}

const simplify = (header: string): string => header.toLowerCase().replace(/[^\p{L}\d]/gu, '');

const meanings = (column: Column, names: string[], others: string[] = []): [string, Meaning][] => [
  ...names.map((name): [string, Meaning] => [simplify(name), { column, rank: 0 }]),
  ...others.map((name, at): [string, Meaning] => [simplify(name), { column, rank: at + 1 }]),
];

// A sitemap's tag names, once simplified, are the field names.
const MEANINGS = new Map([
  ...Object.entries(OTHER_COLUMNS).flatMap(([name, others]) =>
    meanings(name as Column, [name], others)
  ),
  ...FIELD_NAMES.flatMap((field) =>
    meanings(field, [field, FIELDS[field].label], FIELDS[field].headers)
  ),
]);

const MOST_TAG_COLUMNS = 100;

// Only what changes no value: a duration in minutes is not one in seconds.
const ASIDE = /[([](?:s|secs?|seconds|px|pixels|bytes|utc|original|optional|required)[)\]]/i;

function meaningOf(header: string): Meaning | undefined {
  if (header.length > 100) return undefined;
  const name = header.replace(ASIDE, '');
  const meaning = MEANINGS.get(simplify(name));
  const short = MEANINGS.get(simplify(name.replace(/^\W*(?:video|media:)/i, '')));
  return meaning ?? (short && { ...short, rank: short.rank + 0.5 });
}

export const columnNamed = (header: string): Column | undefined => meaningOf(header)?.column;

/** Where each column stands. Only tags may be in several places. */
export type Columns = Map<Column, number[]>;

export function columnsOf(header: string[], where: string): Columns {
  const columns: Columns = new Map();
  const all = header.map(meaningOf);
  all.forEach((meaning, at) => {
    if (!meaning) return;
    const { column, rank } = meaning;
    const earlier = columns.get(column) ?? [];
    const rival = all[earlier[0]]?.rank ?? Infinity;
    if (column === 'tags') columns.set(column, [...earlier, at].slice(0, MOST_TAG_COLUMNS));
    else if (rank < rival) columns.set(column, [at]);
    else if (rank === rival) {
      throw unreadableFile(
        `${where}: the columns "${header[earlier[0]]}" and "${header[at]}" mean the same. Remove one.`
      );
    }
  });
  return columns;
}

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
