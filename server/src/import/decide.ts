import { isModified } from '../catalogue/bulk';
import type { Row } from '../catalogue/columns';
import type { Versions } from '../catalogue/table';
import { hashToText } from '../hash';
import type { ImportProblem } from '../public-types';
import { FIELD_NAMES } from '../video/fields';
import { messageOf } from '../video/messages';
import { checkVideo, dueDate, normalForm } from '../video/rules';
import type { Bases, Field, Unchecked } from '../video/types';
import { isUnset, toTime } from '../video/values';
import type { Candidate } from './types';

export interface Decision {
  outcome: 'created' | 'updated' | 'unchanged';
  /** To write. Absent when the video is left alone. */
  values?: Unchecked;
  hashes?: Record<string, string>;
  publish: boolean;
  problems: ImportProblem[];
}

const FALLBACK_NOTES: Partial<Record<Field, string>> = {
  description: 'There is no description, so the title stands in.',
  thumbnailLoc: "There is no thumbnail, so the provider's own stands in.",
};

export const leftAlone = ({ where }: Candidate, message?: string): Decision => ({
  outcome: 'unchanged',
  publish: false,
  problems: message ? [{ where, field: null, message }] : [],
});

/** Whether someone, not an import, has saved changes that are not published. */
const hasEditorsDraft = ({ draft, live }: Versions): boolean =>
  draft !== undefined &&
  (!live || isModified({ draft, live })) &&
  toTime(draft.updatedAt) !== draft.imported?.updatedAt;

/** A three-way merge: a field follows the file unless an editor changed it since the last import. */
function merge(
  candidate: Candidate,
  current: Row | undefined,
  bases: Bases
): Required<Pick<Decision, 'values' | 'hashes' | 'problems'>> {
  const values: Unchecked = {};
  const hashes = { ...current?.imported?.hashes };
  const problems: ImportProblem[] = [];
  const note = (field: Field, message = ''): number =>
    problems.push({ where: candidate.where, field, message });
  const hashOf = (field: Field, value: unknown): string =>
    hashToText(normalForm(field, value, bases), 8);
  // The feeds give an inferred type as if it had been typed.
  const stored = current && {
    ...current,
    mimeType: current.mimeType || checkVideo(current, bases).video.mimeType,
  };

  for (const field of FIELD_NAMES) {
    const fallback = isUnset(stored?.[field]) ? candidate.fallbacks[field] : undefined;
    const value = candidate.values[field] ?? fallback;
    if (value === undefined) continue;
    const [wanted, present] = [hashOf(field, value), stored && hashOf(field, stored[field])];
    if (wanted !== present && field in hashes && hashes[field] !== present) {
      if (wanted !== hashes[field])
        note(field, 'An editor has changed this too. Their value was kept.');
      continue;
    }
    hashes[field] = wanted;
    if (wanted === present) continue;
    values[field] = value;
    if (value === fallback) note(field, FALLBACK_NOTES[field]);
  }
  return { values, hashes, problems };
}

/** What an import does with one video. Pure, so a dry run is the same decision without the write. */
export function decide(
  candidate: Candidate,
  versions: Versions,
  publishing: boolean,
  bases: Bases
): Decision {
  const { draft, live } = versions;
  const current = draft ?? live;
  const { values, hashes, problems } = merge(candidate, current, bases);
  const hasChanges = Object.keys(values).length > 0;
  if (current?.sourceEntry) {
    return leftAlone(
      candidate,
      hasChanges ? 'Left alone: this video follows another entry.' : undefined
    );
  }
  if (hasEditorsDraft(versions)) {
    const message = 'Left alone: an editor has unpublished changes to this video.';
    return leftAlone(candidate, hasChanges || publishing ? message : undefined);
  }

  const merged = { ...current, ...values };
  const verdict = checkVideo(merged, bases);
  const { where } = candidate;
  for (const problem of verdict.problems)
    problems.push({ where, field: problem.field, message: messageOf(problem) });
  const staysDown = !live && Boolean(draft?.wasUnpublished);
  if (publishing && staysDown)
    problems.push({
      where,
      field: null,
      message: 'Someone unpublished this video, so it stays a draft.',
    });

  const isBehind = !live || hasChanges || isModified(versions);
  const publish = publishing && isBehind && verdict.valid && !candidate.isHeld && !staysDown;
  const outcome = current ? (hasChanges ? 'updated' : 'unchanged') : 'created';
  if (outcome === 'unchanged' && !publish) return { outcome, publish, problems };
  if (!publish) return { outcome, values, hashes, publish, problems };

  // An earlier import may have changed the draft alone, so the live version takes every field.
  const whole = live
    ? Object.fromEntries(FIELD_NAMES.map((field) => [field, merged[field]]))
    : values;
  const publicationDate = dueDate(verdict.video, live?.publicationDate) ?? merged.publicationDate;
  return { outcome, values: { ...whole, publicationDate }, hashes, publish, problems };
}
