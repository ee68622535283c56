import { readFileSync } from 'node:fs';

import { hashToText } from '../util/hash';
import type { Fingerprint } from './fingerprint';
import { compress } from './gzip';

/** A few pages of a sitemap file: what they were made from, and where their segment is. */
export interface Piece {
  key: string;
  rows: Fingerprint;
  bytes: number;
  crc: number;
  start: number;
  end: number;
}

/** A gzipped file. Its key is made from the rows that were really read for it. */
export interface Body {
  key: string;
  gzipped: Buffer;
  pieces?: Piece[];
}

/** What a request asks for. The key is known before any building, so a 304 needs none. */
export interface Resource {
  key: string;
  /** Undefined when the file turns out to hold nothing. */
  load(): Promise<Body | undefined>;
}

// The server is built into one file, so this stands for all the code that writes a feed.
const BUILD = hashToText(readFileSync(__filename), 24);

export const cacheKey = (...inputs: unknown[]): string =>
  hashToText(JSON.stringify([BUILD, inputs]), 24);

/** For an answer that is cheap to write, and so is not cached. */
export function resourceOf(content: string): Resource {
  const key = hashToText(BUILD + content, 24);
  return { key, load: async () => ({ key, gzipped: await compress(content) }) };
}
