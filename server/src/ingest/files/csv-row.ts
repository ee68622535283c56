import { unguard } from '../../formats/csv';
import { parseDate } from '../../shared';
import type { RawVideo } from '../types';
import type { Column, Columns } from './csv-header';

export const DOCUMENT_ID = /^[a-z][a-z\d]{23}$/;

/** A field's column is in `text` even where its cell is empty, and an absent one is not. */
export function videoOfRow(cells: string[], columns: Columns): Omit<RawVideo, 'where'> {
  const given: Partial<Record<Column, string>> = {};
  for (const [column, places] of columns) {
    const filled = places.filter((at) => cells[at]);
    given[column] = filled.map((at) => cells[at]).join('\n');
  }
  // Another program's dump may have an id and an updatedAt as well.
  const isExported = Boolean(
    given.id &&
    given.updatedAt &&
    ((given.state && 'locale' in given) || DOCUMENT_ID.test(given.id))
  );
  if (isExported) {
    for (const column of Object.keys(given) as Column[]) {
      given[column] = unguard(given[column] ?? '');
    }
  }

  const { restrictionRelationship = '', platformRelationship = '', currency = '', ...rest } = given;
  const { id, locale, updatedAt = '', state, ...text } = rest;
  text.restriction &&= `${restrictionRelationship} ${text.restriction}`;
  text.platform &&= `${platformRelationship} ${text.platform}`;
  text.prices &&= `${text.prices} ${currency}`;
  const exported = isExported ? { updatedAt: Number(parseDate(updatedAt)) || 0, state } : undefined;
  return { text, id: id || undefined, locale: locale || undefined, exported, isExact: isExported };
}
