import { pipeline } from 'node:stream';

import { CsvError, parse } from 'csv-parse';

import { shorten } from '../../shared';

import {
  columnNamed,
  columnsOf,
  CSV_OPTIONS,
  findHeader,
  type Column,
  type Columns,
} from './csv-header';
import { videoOfRow } from './csv-row';
import { MOST_ENTRIES, remark, tooManyEntries, unreadableFile, type Found } from './found';

interface Line {
  cells: string[];
  where: string;
}

// As many as a spreadsheet can have.
const MOST_COLUMNS = 16_384;

const unclosedQuote = (row: number): Error =>
  unreadableFile(
    `from row ${row} on, a quote is never closed, a row is over 1 MB, or the file is cut short.`
  );

async function* linesOf(
  text: AsyncIterable<string>,
  delimiter: string,
  isMarkedUtf8: boolean
): AsyncGenerator<Line> {
  const parser = parse({ ...CSV_OPTIONS, delimiter, raw: true });
  let row = 1;
  // The parser's own limit counts only what is inside the cells, and not the separators.
  async function* inShortRows(): AsyncGenerator<string> {
    let [rows, rowLength] = [0, 0];
    for await (const chunk of text) {
      rowLength = (parser.info.records === rows ? rowLength : 0) + chunk.length;
      rows = parser.info.records;
      if (rowLength > 2 * CSV_OPTIONS.max_record_size) throw unclosedQuote(rows + 1);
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
      const where = `row ${row}`;
      if (cells.length > MOST_COLUMNS) {
        throw unreadableFile(`${where} has over ${MOST_COLUMNS} cells.`);
      }
      if (!isMarkedUtf8 && raw.includes('\ufffd')) {
        throw unreadableFile(`${where}: the file is not in UTF-8. Save it as "CSV UTF-8".`);
      }
      // A stray quote is let pass within a line, but not where it has swallowed the next rows.
      if (cells.some((cell) => /^"[^]*[\r\n]/.test(cell)) && !raw.includes('"""')) {
        throw unclosedQuote(row);
      }
      yield { cells: cells.map((cell) => cell.trim()), where };
      row++;
    }
  } catch (error) {
    throw error instanceof CsvError ? unclosedQuote(row) : error;
  }
}

/** `start` is the beginning of `text`, in which to look for the header. */
export async function* readCsv(
  text: AsyncIterable<string>,
  start: string,
  isMarkedUtf8: boolean
): AsyncGenerator<Found> {
  const { delimiter, row, width } = findHeader(start);
  let rowsAbove = row;
  let columns: Columns | undefined;
  let header: (Column | undefined)[] = [];
  let lastAt = -1;
  let shortRow: string | undefined;
  let lastChunk = '';
  async function* watched(): AsyncGenerator<string> {
    for await (const chunk of text) yield (lastChunk = chunk);
  }

  for await (const line of linesOf(watched(), delimiter, isMarkedUtf8)) {
    const { cells, where } = line;
    const filled = cells.filter(Boolean);
    if (rowsAbove-- > 0 || !filled.length) continue;
    if (!columns) {
      columns = columnsOf(cells, where);
      header = cells.map(columnNamed);
      const read = new Set([...columns.values()].flat());
      lastAt = Math.max(...read);
      const unknown = cells.filter((cell, at) => cell && !read.has(at));
      if (unknown.length) {
        yield remark(
          where,
          `These columns are not fields, or repeat one, and were ignored: ${shorten(unknown.join(', '), 1000)}.`
        );
      }
      continue;
    }
    if (cells.every((cell, at) => columnNamed(cell) === header[at])) continue;
    const video = videoOfRow(cells, columns);
    const isNamed =
      filled.some((cell) => /\/\w/.test(cell)) || /[\p{L}\d]/u.test(String(video.text.title ?? ''));
    // Such as a row of totals or of units: it has neither an address nor a title.
    if (!isNamed && !video.exported) {
      yield remark(
        where,
        `Skipped: "${shorten(filled.join(' '), 200)}" does not describe a video.`
      );
      continue;
    }

    shortRow = cells.length <= lastAt ? where : undefined;
    const hasExtra = cells.length > width || cells.slice(header.length).some(Boolean);
    const doubt = hasExtra
      ? `This row has more cells than the header. Put quotes around text that holds "${delimiter}".`
      : undefined;
    yield {
      video: { ...video, where, mayGroupWithDots: delimiter === ';', doubt },
    };
  }
  // Some programs drop a row's last empty cells, but they still end the line.
  if (shortRow && !/[\r\n]$/.test(lastChunk)) {
    throw unreadableFile(`${shortRow}: the file is cut short. Export it again.`);
  }
}
