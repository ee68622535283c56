import type { ImportMemory } from '../catalogue/columns';
import { checkVideo, FIELD_NAMES, FIELDS, isUnset, normalForm, toTime } from '../shared';
import type { Bases, Field, Unchecked } from '../shared';
import { AUTOMATIC, EDITORS, isUnclaimed, toMark, writerOf } from './memory';
import type { Candidate } from './types';

export interface Merged {
  /** Those to write. Null empties a field. */
  values: Unchecked;
  /** The file's values that are not written. */
  kept: Unchecked;
  notes: [Field, string][];
  memory: ImportMemory;
}

const EMPTY = 'null';

/** The feeds give an inferred type as if it had been typed. */
const isImplied = (field: Field, value: unknown, stored: Unchecked, bases: Bases): boolean =>
  field === 'mimeType' && !stored.mimeType && checkVideo(stored, bases).video.mimeType === value;

/** A three-way merge: a field follows the file unless an editor changed it since `before`. */
export function merge(
  candidate: Candidate,
  stored: Unchecked,
  before: ImportMemory,
  { list, bases }: { list: string; bases: Bases }
): Merged {
  const { values, kept, notes }: Omit<Merged, 'memory'> = { values: {}, kept: {}, notes: [] };
  const hashes = { ...before.hashes };
  const formOf = (field: Field, value: unknown): string => normalForm(field, value, bases);
  const writerOfStored = (field: Field): string | undefined =>
    writerOf(hashes[field], formOf(field, stored[field]));

  function write(field: Field, value: unknown, writer: string, form = formOf(field, value)): void {
    if (form !== formOf(field, stored[field])) values[field] = value ?? null;
    hashes[field] = form === EMPTY ? undefined : toMark(form, writer);
  }

  function follow(field: Field, value: unknown): void {
    const form = value === stored[field] ? undefined : formOf(field, value);
    const isSame = !form || form === formOf(field, stored[field]);
    if (!hashes[field] && formOf(field, stored[field]) !== EMPTY) hashes[field] = EDITORS;
    // An editor's value stays theirs even where the file agrees, and a list's stays that list's.
    if (isSame && !isUnclaimed(hashes[field])) return;
    const writer = writerOfStored(field);
    if (writer !== undefined || !hashes[field]) {
      if ('contentLoc' in values || !isImplied(field, value, stored, bases)) {
        write(field, value, list, form);
      }
    } else if (!isSame) {
      kept[field] = value;
      if (writerOf(hashes[field], formOf(field, value)) === undefined) {
        notes.push([field, 'An editor has set this. Their value was kept.']);
      }
    }
  }

  function withoutValue(field: Field): void {
    const standIn = candidate.exported ? undefined : FIELDS[field].standIn;
    const isBlank = candidate.blank.includes(field);
    if (!hashes[field] && !(standIn && isUnset(stored[field]))) return;
    const writer = hashes[field] ? writerOfStored(field) : AUTOMATIC;
    if (writer === AUTOMATIC ? standIn : isBlank && writer === list) {
      const blanks = Object.fromEntries(candidate.blank.map((name) => [name, undefined]));
      write(field, standIn?.from({ ...stored, ...blanks, ...candidate.values }), AUTOMATIC);
      if (standIn && values[field]) notes.push([field, standIn.note]);
    } else if (isBlank && writer !== undefined && writer !== AUTOMATIC) {
      kept[field] = null;
      notes.push([field, 'A list of another name gave this value, so it was not emptied.']);
    }
  }

  for (const field of FIELD_NAMES) {
    if (!isUnset(candidate.values[field])) follow(field, candidate.values[field]);
    else withoutValue(field);
  }

  // The day of the first import must not stand against an end that came before it.
  const after = { ...stored, ...values };
  const endsFirst =
    after.expirationDate && toTime(after.expirationDate) <= toTime(after.publicationDate);
  const writer =
    endsFirst && writerOf(hashes.publicationDate, formOf('publicationDate', after.publicationDate));
  if (writer === AUTOMATIC) write('publicationDate', undefined, AUTOMATIC);

  const answered = [
    ...candidate.unreadable,
    ...((before.unreadableIn ?? list) === list ? candidate.blank : []),
  ];
  const stillUnread = before.unreadable.filter(
    (field) => isUnset(after[field]) && !answered.includes(field)
  );
  const unreadableIn = candidate.unreadable.length
    ? list
    : stillUnread.length
      ? before.unreadableIn
      : undefined;
  const unreadable = [...stillUnread, ...candidate.unreadable];
  return { values, kept, notes, memory: { ...before, hashes, unreadable, unreadableIn } };
}
