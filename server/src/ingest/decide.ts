import { isModified } from '../catalogue/bulk';
import type { ImportMemory } from '../catalogue/columns';
import { readBack } from '../catalogue/exact-dates';
import type { Versions } from '../catalogue/table';
import { approve, differs, everyField, messageOf, toTime } from '../shared';
import type { Bases, Field, ImportProblem, Unchecked } from '../shared';
import { firstMemory, merge } from './merge';
import type { Candidate, Placed } from './types';

export interface Decision {
  outcome: 'created' | 'updated' | 'unchanged';
  /** To write. Absent when the video stays as it is. */
  values?: Unchecked;
  memory?: ImportMemory;
  publish: boolean;
  problems: ImportProblem[];
}

export const leftAlone = ({ where }: Candidate, message: string | false): Decision => ({
  outcome: 'unchanged',
  publish: false,
  problems: message ? [{ where, field: null, message }] : [],
});

/** Whether someone, not an import, has saved changes that are not published. */
function hasEditorsDraft({ draft, live }: Versions): boolean {
  if (!draft || (live && !isModified({ draft, live }))) return false;
  const imported = draft.imported?.updatedAt;
  return !imported || ![imported, readBack(imported)].includes(toTime(draft.updatedAt));
}

/** A source's video has no editor, so it is its entry's in every field. */
function mirror(
  { values, standIns, source }: Placed,
  { draft, live }: Versions,
  bases: Bases
): Decision {
  const whole = everyField((field) => standIns[field] ?? values[field] ?? null);
  const earlier = (live ?? draft)?.publicationDate ?? source?.publishedAt;
  whole.publicationDate = approve(whole, bases, earlier).date ?? whole.publicationDate;
  const publish = [draft, live].some((row) => !row || differs(row, whole, bases));
  const outcome = publish ? (live ? 'updated' : 'created') : 'unchanged';
  return { outcome, values: publish ? whole : undefined, publish, problems: [] };
}

/** What to do with one video. Pure, so a dry run is the same decision without the write. */
export function decide(
  candidate: Placed,
  versions: Versions,
  publishing: boolean,
  bases: Bases
): Decision {
  if (candidate.source) return mirror(candidate, versions, bases);
  const { draft, live } = versions;
  const current = draft ?? live;
  const before = current?.imported ?? firstMemory(live, bases);
  const { values, memory, problems } = merge(candidate, current, before, bases);
  const hasChanges = Object.keys(values).length > 0;
  const isAtOdds = hasChanges || problems.length > 0;
  if (current?.sourceEntry) {
    return leftAlone(candidate, isAtOdds && 'Left alone: this video follows another entry.');
  }
  if (hasEditorsDraft(versions)) {
    const message = 'Left alone: an editor has unpublished changes to this video.';
    return { ...leftAlone(candidate, (isAtOdds || publishing) && message), memory: before };
  }

  const merged: Unchecked = { ...current, ...values };
  const { problems: broken, date } = approve(merged, bases, live?.publicationDate);
  const note = (field: Field | null, message: string): number =>
    problems.push({ where: candidate.where, field, message });
  for (const problem of broken) note(problem.field, messageOf(problem));
  const staysDown = publishing && !live && (draft?.wasUnpublished || memory.unreadable.length > 0);
  if (staysDown && draft?.wasUnpublished) {
    note(null, 'Someone unpublished this video, so it stays a draft.');
  } else if (staysDown && !candidate.isHeld) {
    note(
      memory.unreadable[0],
      'An earlier file gave a value that could not be read. Give it again, or publish the video by hand.'
    );
  }

  const isBehind = !live || hasChanges || isModified(versions);
  const publish = publishing && isBehind && !broken.length && !candidate.isHeld && !staysDown;
  const outcome = current ? (hasChanges ? 'updated' : 'unchanged') : 'created';
  const decision = { outcome, memory, publish, problems } as const;
  if (!publish) return { ...decision, values: outcome === 'unchanged' ? undefined : values };

  // An earlier import may have changed the draft alone, so the live version takes every field.
  const whole = live ? everyField((field) => merged[field]) : values;
  return { ...decision, values: { ...whole, publicationDate: date ?? merged.publicationDate } };
}
