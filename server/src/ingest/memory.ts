import type { ImportMemory, Row } from '../catalogue/columns';
import { FIELD_NAMES, FIELDS, normalForm, toTime, type Bases, type Field } from '../shared';
import { hashToText } from '../util/hash';

/*
 * A value is an import's while it has the hash that the memory holds. After the hash stands its
 * writer: a list, or one of these.
 */

/** A stand-in, or the date that publishing gave. */
export const AUTOMATIC = '~';
/** In format 1, imports had no names. */
export const UNKNOWN_LIST = '';

const HASH_LENGTH = 8;

/** The mark of a field in which an import has met an editor's value. It fits no value, nor none. */
export const EDITORS = '!'.repeat(HASH_LENGTH + 1);

/** Takes a value's normal form. */
export const toMark = (form: string, writer: string): string =>
  hashToText(form, HASH_LENGTH) + writer;

/** Undefined for a value that no import wrote, or that an editor has changed since. */
export const writerOf = (mark: string | undefined, form: string): string | undefined =>
  mark?.startsWith(toMark(form, '')) ? mark.slice(HASH_LENGTH) : undefined;

/** Whether the first list to give the same value becomes its writer. */
export const isUnclaimed = (mark?: string): boolean =>
  mark !== undefined && [AUTOMATIC, UNKNOWN_LIST].includes(mark.slice(HASH_LENGTH));

export const hasImportsId = (documentId: string): boolean => /^v[a-z\d]{23}$/.test(documentId);

function fromFormat1(row: Row, memory: ImportMemory, bases: Bases): ImportMemory {
  // Format 1 took over the values of a video made by hand. They are their editor's again.
  if (!hasImportsId(row.documentId)) return { ...memory, hashes: {}, isImported: false };
  const hashes = { ...memory.hashes };
  const formOf = (field: Field, value: unknown): string => normalForm(field, value, bases);
  for (const field of FIELD_NAMES) {
    const standIn = FIELDS[field].standIn?.from(row);
    if (standIn && hashes[field] === toMark(formOf(field, standIn), '')) hashes[field] += AUTOMATIC;
  }
  const date = toTime(row.publicationDate);
  const savedThen = [toTime(row.createdAt), memory.updatedAt ?? 0].some(
    (time) => Math.abs(time - date) < 5000
  );
  if (savedThen) hashes.publicationDate ??= toMark(formOf('publicationDate', date), AUTOMATIC);
  return { ...memory, hashes, isImported: true };
}

/** `row` is absent for a video that the import is about to make. */
export function memoryOf(row: Row | undefined, bases: Bases): ImportMemory {
  if (!row?.imported) return { hashes: {}, unreadable: [], isImported: !row };
  return row.imported.isImported === undefined
    ? fromFormat1(row, row.imported, bases)
    : row.imported;
}
