import type { Field, ImportProblem, Problem, Spelled, Unchecked } from '../shared';

/** A problem, before it is known which video it is about. */
export type Remark = Pick<ImportProblem, 'where' | 'field' | 'message' | 'severity'>;

/** What a list says of a video, beside its fields. */
interface Listing {
  where: string;
  /** The list's own id of it. */
  id?: string;
  /** The list tells its readers to take it down. */
  withdrawn?: 'deleted' | 'blocked';
  /** For a row of our own export: the video as it then was. */
  exported?: { updatedAt: number; state?: string };
}

/** A video as a file, a link or a source gives it. */
export interface RawVideo extends Listing {
  /** Has a key for each field that the file could give, even where it gives nothing. */
  text: Partial<Record<Field, Spelled>>;
  /** Values that are not text to be read. */
  values?: Unchecked;
  /** In place of the file's own page, and not to be mended. */
  page?: string;
  locale?: string;
  /** The top of the rating's scale. */
  bestRating?: number;
  /** In XML, a relative URL is relative to the page, else to this. In CSV it is the field's own path. */
  relativeTo?: { url?: string };
  /** From our own feeds or export, and so not to be mended. */
  isExact?: boolean;
  /** From a spreadsheet that may write a thousand as 1.000. */
  mayGroupWithDots?: boolean;
  /** Why its values cannot be relied on. */
  doubt?: string;
  /** What the reader had to choose or pass over. */
  remark?: string;
}

/** A video ready to be compared with the catalogue. */
export interface Candidate extends Listing {
  values: Unchecked;
  /** Fields that the file leaves empty, as against those that it has no place for. */
  blank: Field[];
  /** A refusal here may have been about an embargo, so the video is not published. */
  problems: Remark[];
  unreadable: Field[];
  unstorable: Problem[];
}

/** A candidate, and the video that it is or becomes. */
export interface Placed extends Candidate {
  documentId: string;
  locale: string | null;
  /** The entry that it mirrors, and when that was published. */
  source?: { entry: string; publishedAt?: string };
  /** The document id of a video on another page, which this one may be. */
  twinOf?: string;
  /** Why it lacks a value. */
  causes?: Problem[];
}

export const isRefusal = ({ severity }: Pick<Remark, 'severity'>): boolean =>
  severity === 'refusal';
