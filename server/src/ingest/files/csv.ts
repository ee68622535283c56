import { pipeline } from 'node:stream';

import { CsvError, parse } from 'csv-parse';

import type { RawVideo } from '../types';
import { columnNamed, CSV_OPTIONS, findHeader, type Column } from './csv-header';
import { remark, unreadableFile, type Found } from './found';

interface Line {
  cells: string[];
  where: string;
}

const unclosedQuote = (line: number): Error =>
  unreadableFile(
    `from line ${line} on, a quote is never closed, a row is over 1 MB, or the file is cut short.`
  );

async function* linesOf(text: AsyncIterable<string>, delimiter: string): AsyncGenerator<Line> {
  const records = pipeline(text, parse({ ...CSV_OPTIONS, delimiter, raw: true }), () => undefined);
  let line = 1;
  try {
    for await (const { record: cells, raw } of records as AsyncIterable<{
      record: string[];
      raw: string;
    }>) {
      const where = `line ${line}`;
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
    const first = columns.indexOf(column);
    if (column && column !== 'tags' && first < at) {
      throw unreadableFile(
        `${where}: the columns "${cells[first]}" and "${cells[at]}" mean the same. Remove one.`
      );
    }
  });
  return columns;
}

function textOf(cells: string[], columns: (Column | undefined)[]): RawVideo['text'] {
  const given: Partial<Record<Column, string>> = {};
  columns.forEach((column, at) => {
    if (column && cells[at]) {
      given[column] = given[column] ? `${given[column]}\n${cells[at]}` : cells[at];
    }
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
      const unknown = filled.filter((cell) => !columnNamed(cell));
      if (unknown.length) {
        yield remark(
          where,
          `These columns are not fields, and were ignored: ${unknown.join(', ')}.`
        );
      }
      continue;
    }
    const known = columns;
    if (cells.every((cell, at) => columnNamed(cell) === known[at])) continue;
    // Such as a row of totals or of units: it has neither an address nor a title.
    if (
      !filled.some((cell) => /\/\w/.test(cell)) &&
      !/[\p{L}\d]/u.test(cells[columns.indexOf('title')] ?? '')
    ) {
      yield remark(where, `Skipped: "${filled.join(' ')}" does not describe a video.`);
      continue;
    }

    shortRow = cells.length <= columns.findLastIndex(Boolean) ? where : undefined;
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
