import { isModified } from '../catalogue/bulk';
import type { ImportMemory, TakeDown } from '../catalogue/columns';
import { readBack } from '../catalogue/exact-dates';
import type { Versions } from '../catalogue/table';
import { messageOf, toTime, type Field, type Problem, type Unchecked } from '../shared';
import type { Remark } from './types';

/** What to do with one video. */
export interface Decision {
  outcome: 'created' | 'updated' | 'unchanged' | 'skipped';
  /** To write. Absent when the video stays as it is. */
  values?: Unchecked;
  /** For the published version, where it differs. */
  liveValues?: Unchecked;
  memory?: ImportMemory;
  publish?: boolean;
  unpublish?: boolean;
  /** The draft holds an editor's unpublished changes, before the write or through it. */
  isEditors?: boolean;
  /** A later run of the same list may do more, once an editor has acted. */
  isWaiting?: true;
  /** For the report: the file's values that are written, and those that are not. */
  changed?: Unchecked;
  kept?: Unchecked;
  problems: Remark[];
}

type At = { where: string };

export const noteOn = ({ where }: At, message: string, field: Field | null = null): Remark => ({
  where,
  field,
  message,
  severity: 'note',
});

export const refusalOf = (at: At, message: string, field: Field | null = null): Remark => ({
  ...noteOn(at, message, field),
  severity: 'refusal',
});

export const brokenRules = (at: At, problems: Problem[]): Remark[] =>
  problems.map((problem) => refusalOf(at, messageOf(problem), problem.field));

export const leftAlone = (...problems: Remark[]): Decision => ({ outcome: 'unchanged', problems });

export const isEmpty = (values: object = {}): boolean => !Object.keys(values).length;

/** Whether someone, not an import, has saved changes that are not published. */
export function hasEditorsDraft({ draft, live }: Versions): boolean {
  if (!draft || (live && !isModified({ draft, live }))) return false;
  const imported = draft.imported?.updatedAt;
  return !imported || ![imported, readBack(imported)].includes(toTime(draft.updatedAt));
}

/** Unpublishes in such a way that the video can come back with its row. */
export const takeDown = (versions: Versions, memory: ImportMemory, why: TakeDown): Decision => ({
  outcome: 'unchanged',
  values: {},
  memory: { ...memory, takenDown: why },
  unpublish: true,
  isEditors: hasEditorsDraft(versions),
  problems: [],
});
