import { errors } from '@strapi/utils';

import { SAVE_BATCH } from '../../catalogue/bulk';
import type { AppWithClient } from '../../outbound/client';
import { FIELD_NAMES, FIELDS, type Field } from '../../shared';
import { allLocales } from '../../strapi/plugins';
import { inBatches } from '../../util/batches';
import type { Spool } from '../../util/spool';
import { readFile, readPath } from '../files/file';
import { MOST_ENTRIES, tooManyEntries, type Found } from '../files/found';
import { readUrl } from '../files/url';
import type { Import, ImportingUser } from './request';
import { createRowReader, type Aside, type ListRow, type Sought } from './rows';

const LOOKUP_BATCH = 250;

export interface Spools {
  rows: Spool<ListRow | Aside>;
  /** The same rows without their values, which is quicker to go through again and again. */
  sought: Spool<Sought>;
}

export interface Reading {
  found: number;
  /** A part of the list was not read, so nothing can be said to be missing. */
  hasGaps: boolean;
  /** Takes the id from a row that shares it with another. */
  withoutSharedId(row: Sought): Sought;
}

export const rowsIn = (batch: (ListRow | Aside)[]): ListRow[] =>
  batch.filter((item) => 'candidate' in item);

function open(
  { client }: AppWithClient,
  request: Import,
  signal: AbortSignal
): AsyncIterable<Found> {
  const { from } = request;
  if ('url' in from) return readUrl(client, from.url, { ...request, signal });
  return 'upload' in from ? readFile(from.upload) : readPath(from.file);
}

/** Throws at a value that the user may not write. An empty cell of such a field changes nothing. */
export function fieldGuardOf(user: ImportingUser): (row: ListRow) => void {
  const byLocale = new Map<string, Field[]>();
  return ({ candidate, sought: { locale } }) => {
    const barred =
      byLocale.get(locale) ?? FIELD_NAMES.filter((field) => !user.mayFill(field, locale));
    byLocale.set(locale, barred);
    const labels = barred
      .filter((field) => field in candidate.values)
      .map((field) => FIELDS[field].label);
    if (labels.length) {
      throw new errors.PolicyError(
        `Nothing was imported: your role may not fill in ${labels.join(', ')}.`
      );
    }
    candidate.blank = candidate.blank.filter((field) => !barred.includes(field));
  };
}

/** Reads the whole list to disk, so that a broken file changes nothing. */
export async function readList(
  app: AppWithClient,
  request: Import,
  spools: Spools,
  { signal, onFound }: { signal: AbortSignal; onFound(found: number): void }
): Promise<Reading> {
  const { locale, page, user } = request;
  const locales = (await allLocales(app.strapi)).map(({ code }) => code);
  const toRow = createRowReader({
    bases: app.settings.bases,
    locale,
    locales,
    page,
    refusalIn: user?.refusalIn,
  });
  const guardFields = user && fieldGuardOf(user);
  const [ids, shared] = [new Set<string>(), new Set<string>()];
  const idOf = (row: Sought): string => `${row.locale} ${row.item}`;
  const sought: Sought[] = [];
  let [entries, found, hasGaps] = [0, 0, false];

  for await (const batch of inBatches(open(app, request, signal), SAVE_BATCH)) {
    signal.throwIfAborted();
    if ((entries += batch.length) > MOST_ENTRIES) throw tooManyEntries();
    onFound((found += batch.filter((item) => 'video' in item).length));
    const items = batch.map(toRow);
    hasGaps ||= items.some(
      (item) => 'problem' in item && (item.isGap || item.outcome === 'skipped')
    );
    for (const row of rowsIn(items)) {
      guardFields?.(row);
      sought.push(row.sought);
      if (row.sought.item) (ids.has(idOf(row.sought)) ? shared : ids).add(idOf(row.sought));
    }
    await spools.rows.add(items);
    if (sought.length >= LOOKUP_BATCH) await spools.sought.add(sought.splice(0));
  }
  await spools.sought.add(sought);
  ids.clear();
  return {
    found,
    hasGaps,
    withoutSharedId: (row) =>
      shared.has(idOf(row)) ? { ...row, id: undefined, item: undefined } : row,
  };
}
