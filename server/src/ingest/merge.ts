import type { ImportMemory, Row } from '../catalogue/columns';
import { checkVideo, FIELD_NAMES, FIELDS, isUnset, normalForm } from '../shared';
import type { Bases, Field, ImportProblem, Unchecked } from '../shared';
import { hashToText } from '../util/hash';
import type { Candidate } from './types';

const hashOf = (field: Field, value: unknown, bases: Bases): string =>
  hashToText(normalForm(field, value, bases), 8);

// The feeds give an inferred type as if it had been typed.
const asListed = (row: Row, bases: Bases): Unchecked => ({
  ...row,
  mimeType: row.mimeType || checkVideo(row, bases).video.mimeType,
});

/** For a video that no import has met: what is published now is where an editor's changes start. */
export function firstMemory(live: Row | undefined, bases: Bases): ImportMemory {
  const values = live ? asListed(live, bases) : {};
  const set = FIELD_NAMES.filter((field) => !isUnset(values[field]));
  return {
    hashes: Object.fromEntries(set.map((field) => [field, hashOf(field, values[field], bases)])),
    unreadable: [],
  };
}

/** A three-way merge: a field follows the file unless an editor changed it since `before`. */
export function merge(
  candidate: Candidate,
  current: Row | undefined,
  before: ImportMemory,
  bases: Bases
): { values: Unchecked; memory: ImportMemory; problems: ImportProblem[] } {
  const values: Unchecked = {};
  const hashes = { ...before.hashes };
  const problems: ImportProblem[] = [];
  const note = (field: Field, message = ''): number =>
    problems.push({ where: candidate.where, field, message });
  const stored = current && asListed(current, bases);

  for (const field of FIELD_NAMES) {
    const standIn = isUnset(stored?.[field]) ? candidate.standIns[field] : undefined;
    const value = candidate.values[field] ?? standIn;
    if (value === undefined) continue;
    const [wanted, present] = [
      hashOf(field, value, bases),
      stored && hashOf(field, stored[field], bases),
    ];
    // A publication date that no import gave was set by publishing.
    const isEditors = hashes[field]
      ? hashes[field] !== present
      : !isUnset(current?.[field]) && field !== 'publicationDate';
    if (wanted !== present && isEditors) {
      if (wanted !== hashes[field]) {
        note(field, 'An editor has changed this too. Their value was kept.');
      }
      continue;
    }
    hashes[field] = wanted;
    if (wanted === present) continue;
    values[field] = value;
    if (value === standIn) note(field, FIELDS[field].standIn?.note);
  }

  const stillUnread = before.unreadable.filter(
    (field) =>
      !candidate.unreadable.includes(field) && isUnset(candidate.values[field] ?? current?.[field])
  );
  return {
    values,
    problems,
    memory: { ...before, hashes, unreadable: [...stillUnread, ...candidate.unreadable] },
  };
}
