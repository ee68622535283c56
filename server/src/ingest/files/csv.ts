import { pipeline } from 'node:stream';

import { CsvError, parse } from 'csv-parse';

import { shorten } from '../../shared';
import type { RawVideo } from '../types';
import { columnNamed, CSV_OPTIONS, findHeader, type Column } from './csv-header';
import { MOST_ENTRIES, remark, tooManyEntries, unreadableFile, type Found } from './found';

interface Line {
  cells: string[];
  where: string;
}

// As many as a spreadsheet can have.
const MOST_COLUMNS = 16_384;

const unclosedQuote = (line: number): Error =>
  unreadableFile(
    `from line ${line} on, a quote is never closed, a row is over 1 MB, or the file is cut short.`
  );

async function* linesOf(text: AsyncIterable<string>, delimiter: string): AsyncGenerator<Line> {
  const parser = parse({ ...CSV_OPTIONS, delimiter, raw: true });
  let line = 1;
  // The parser's own limit counts only what is inside the cells, and not the separators.
  async function* inShortRows(): AsyncGenerator<string> {
    let [rows, rowLength] = [0, 0];
    for await (const chunk of text) {
      rowLength = (parser.info.records === rows ? rowLength : 0) + chunk.length;
      rows = parser.info.records;
      if (rowLength > 2 * CSV_OPTIONS.max_record_size) throw unclosedQuote(parser.info.lines);
      if (rows > MOST_ENTRIES) throw tooManyEntries();
      yield chunk;
    }
  }
  const records = pipeline(inShortRows(), parser, () => undefined);
  try {
    for await (const { record: cells, raw } of records as AsyncIterable<{
      record: string[];
      raw: string;
    }>) {
      const where = `line ${line}`;
      if (cells.length > MOST_COLUMNS) {
        throw unreadableFile(`${where} has over ${MOST_COLUMNS} cells.`);
      }
      const whole = cells.join('');
      if (whole.includes('\ufffd')) {
        throw unreadableFile(`${where}: the file is not in UTF-8. Save it as "CSV UTF-8".`);
      }
      // A stray quote is let pass within a line, but not where it has swallowed the next rows.
      if (cells.some((cell) => /^"[^]*[\r\n]/.test(cell)) && !raw.includes('"""')) {
        throw unclosedQuote(line);
      }
      yield { cells: cells.map((cell) => cell.trim()), where };
      line += 1 + (whole.match(/\r\n?|\n/g)?.length ?? 0);
    }
  } catch (error) {
    throw error instanceof CsvError ? unclosedQuote(line) : error;
  }
}

function readColumns({ cells, where }: Line): (Column | undefined)[] {
  const columns = cells.map(columnNamed);
  columns.forEach((column, at) => {
    const first = column && column !== 'tags' ? columns.indexOf(column) : at;
    if (first < at) {
      throw unreadableFile(
        `${where}: the columns "${cells[first]}" and "${cells[at]}" mean the same. Remove one.`
      );
    }
  });
  return columns;
}

function textOf(cells: string[], columns: (Column | undefined)[]): RawVideo['text'] {
  const given: Partial<Record<Column, string>> = {};
  cells.forEach((cell, at) => {
    const column = columns[at];
    if (column && cell) given[column] = given[column] ? `${given[column]}\n${cell}` : cell;
  });
  const { restrictionRelationship = '', platformRelationship = '', currency = '', ...text } = given;
  return {
    ...text,
    restriction: text.restriction && `${restrictionRelationship} ${text.restriction}`,
    platform: text.platform && `${platformRelationship} ${text.platform}`,
    prices: text.prices && `${text.prices} ${currency}`,
  };
}

/** `start` is the beginning of `text`, in which to look for the header. */
export async function* readCsv(text: AsyncIterable<string>, start: string): AsyncGenerator<Found> {
  const { delimiter, row, width } = findHeader(start);
  let rowsAbove = row;
  let columns: (Column | undefined)[] | undefined;
  let [titleAt, lastAt] = [-1, -1];
  let shortRow: string | undefined;
  let lastChunk = '';
  async function* watched(): AsyncGenerator<string> {
    for await (const chunk of text) yield (lastChunk = chunk);
  }

  for await (const line of linesOf(watched(), delimiter)) {
    const { cells, where } = line;
    const filled = cells.filter(Boolean);
    if (rowsAbove-- > 0 || !filled.length) continue;
    if (!columns) {
      columns = readColumns(line);
      [titleAt, lastAt] = [columns.indexOf('title'), columns.findLastIndex(Boolean)];
      const unknown = filled.filter((cell) => !columnNamed(cell));
      if (unknown.length) {
        yield remark(
          where,
          `These columns are not fields, and were ignored: ${shorten(unknown.join(', '), 1000)}.`
        );
      }
      continue;
    }
    const known = columns;
    if (cells.every((cell, at) => columnNamed(cell) === known[at])) continue;
    // Such as a row of totals or of units: it has neither an address nor a title.
    if (!filled.some((cell) => /\/\w/.test(cell)) && !/[\p{L}\d]/u.test(cells[titleAt] ?? '')) {
      yield remark(
        where,
        `Skipped: "${shorten(filled.join(' '), 200)}" does not describe a video.`
      );
      continue;
    }

    shortRow = cells.length <= lastAt ? where : undefined;
    const hasExtra = cells.length > width || cells.slice(columns.length).some(Boolean);
    const doubt = hasExtra
      ? `This row has more cells than the header. Put quotes around text that holds "${delimiter}".`
      : undefined;
    yield {
      video: { where, text: textOf(cells, columns), mayGroupWithDots: delimiter === ';', doubt },
    };
  }
  // Some programs drop a row's last empty cells, but they still end the line.
  if (shortRow && !/[\r\n]$/.test(lastChunk)) {
    throw unreadableFile(`${shortRow}: the file is cut short. Export it again.`);
  }
}
