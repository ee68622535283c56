import { errors } from '@strapi/utils';

import type { Spelled } from '../shared/fields/spec';
import type { ImportProblem } from '../shared/public-types';
import type { Field, Unchecked } from '../shared/video/types';

/** A video as a file spells it. An absent field is one that the file lacks. */
export interface RawVideo {
  where: string;
  text: Partial<Record<Field, Spelled>>;
  /** The top of the rating's scale. */
  bestRating?: number;
  /** In XML, a relative URL is relative to the page, else to this. In CSV it is the field's own path. */
  relativeTo?: { url?: string };
  /** From our own feeds, and so exact. */
  isOwn?: boolean;
  /** From a spreadsheet that may write a thousand as 1.000. */
  mayGroupWithDots?: boolean;
  /** Why its values cannot be relied on. */
  doubt?: string;
  /** What the reader had to choose or pass over. */
  remark?: string;
}

export type Found =
  { video: RawVideo } | { link: string; kind: 'sitemap' | 'next' } | { problem: ImportProblem };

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
}

export const unreadableFile = (why: string): Error =>
  new errors.ValidationError(`Nothing was imported: ${why}`);
