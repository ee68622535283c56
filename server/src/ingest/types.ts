import type { Field, ImportProblem, Problem, Spelled, Unchecked } from '../shared';

/** A video as a file, a link or a source gives it. An absent field is one that it lacks. */
export interface RawVideo {
  where: string;
  text: Partial<Record<Field, Spelled>>;
  /** Values that are not text to be read. */
  values?: Unchecked;
  /** The top of the rating's scale. */
  bestRating?: number;
  /** In XML, a relative URL is relative to the page, else to this. In CSV it is the field's own path. */
  relativeTo?: { url?: string };
  /** From our own feeds, and so not to be mended. */
  isExact?: boolean;
  /** From a spreadsheet that may write a thousand as 1.000. */
  mayGroupWithDots?: boolean;
  /** Why its values cannot be relied on. */
  doubt?: string;
  /** What the reader had to choose or pass over. */
  remark?: string;
}

/** A video ready to be compared with the catalogue. */
export interface Candidate {
  where: string;
  values: Unchecked;
  /** Used only where the video has no value of its own. */
  standIns: Unchecked;
  problems: ImportProblem[];
  /** Something could not be read. It may have been an embargo, so the video is not published. */
  isHeld: boolean;
  unreadable: Field[];
  unstorable: Problem[];
}

/** A candidate, and the video that it becomes unless the catalogue has it under another id. */
export interface Placed extends Candidate {
  documentId: string;
  locale: string;
  /** The entry that it mirrors, and when that was published. */
  source?: { entry: string; publishedAt?: string };
}
