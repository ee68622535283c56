import { isModified } from '../catalogue/bulk';
import type { ImportMemory } from '../catalogue/columns';
import type { Versions } from '../catalogue/table';
import { FIELD_NAMES } from '../shared/fields';
import type { ImportProblem } from '../shared/public-types';
import { checkVideo, dueDate } from '../shared/rules/check';
import { messageOf } from '../shared/video/messages';
import type { Bases, Field, Unchecked } from '../shared/video/types';
import { toTime } from '../shared/video/values';
import { combine } from '../util/combine';
import { firstMemory, merge } from './merge';
import type { Candidate } from './types';

export interface Decision {
  outcome: 'created' | 'updated' | 'unchanged';
  /** To write. Absent when the video stays as it is. */
  values?: Unchecked;
  memory?: ImportMemory;
  publish: boolean;
  problems: ImportProblem[];
}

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

/** What an import does with one video. Pure, so a dry run is the same decision without the write. */
export function decide(
  candidate: Candidate,
  versions: Versions,
  publishing: boolean,
  bases: Bases
): Decision {
  const { draft, live } = versions;
  const current = draft ?? live;
  const before = current?.imported ?? firstMemory(live, bases);
  const { values, memory, problems } = merge(candidate, current, before, bases);
  const hasChanges = Object.keys(values).length > 0;
  const differs = hasChanges || problems.length > 0;
  if (current?.sourceEntry) {
    return leftAlone(
      candidate,
      differs ? 'Left alone: this video follows another entry.' : undefined
    );
  }
  if (hasEditorsDraft(versions)) {
    const message = 'Left alone: an editor has unpublished changes to this video.';
    return { ...leftAlone(candidate, differs || publishing ? message : undefined), memory: before };
  }

  const merged = combine(current ?? {}, values);
  const verdict = checkVideo(merged, bases);
  const note = (field: Field | null, message: string): number =>
    problems.push({ where: candidate.where, field, message });
  for (const problem of verdict.problems) note(problem.field, messageOf(problem));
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
  const publish = publishing && isBehind && verdict.valid && !candidate.isHeld && !staysDown;
  const outcome = current ? (hasChanges ? 'updated' : 'unchanged') : 'created';
  if (!publish) {
    return {
      outcome,
      values: outcome === 'unchanged' ? undefined : values,
      memory,
      publish,
      problems,
    };
  }

  // An earlier import may have changed the draft alone, so the live version takes every field.
  const whole = live
    ? Object.fromEntries(FIELD_NAMES.map((field) => [field, merged[field]]))
    : values;
  const publicationDate = dueDate(verdict.video, live?.publicationDate) ?? merged.publicationDate;
  return { outcome, values: combine(whole, { publicationDate }), memory, publish, problems };
}
