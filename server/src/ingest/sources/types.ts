import type { Problem, Recognised, Unchecked } from '../../shared';
import type { Values } from './schema';

/** A published entry. That of a type which is not localised has the default locale. */
export interface Entry extends Values {
  documentId: string;
  locale: string;
  publishedAt?: string;
}

/** A video as its entry gives it. What its provider says ranks between the two sets of values. */
export interface Given {
  own: Unchecked;
  fallback?: Unchecked;
  /** Where the provider is to be asked. */
  link?: Recognised;
}

export interface Findings {
  videos: Given[];
  /** What kept something in the entry from becoming a video. */
  problems: Problem[];
}

export interface Mapped extends Findings, Pick<Entry, 'documentId' | 'locale' | 'publishedAt'> {
  title: string;
  /** The files and related entries that it was read with. */
  uses: string[];
  /** What the mapping threw. */
  error?: string;
  /** Its videos stay as they are. */
  keepsVideos?: boolean;
}
