import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

import { hashToText } from '../util/hash';

/** A gzipped file. Its key is made from the rows that were really read for it. */
export interface Body {
  key: string;
  gzipped: Buffer;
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

export async function compress(content: Buffer | string): Promise<Buffer> {
  // A low level: the default takes far longer, for files that are little smaller.
  const gzipped = await promisify(gzip)(content, { level: 2, chunkSize: 64 * 1024 });
  // A small result is a view of a whole chunk, which the cache would keep alive.
  return Buffer.from(gzipped);
}

/** For an answer that is cheap to write, and so is not cached. */
export function resourceOf(content: string): Resource {
  const key = cacheKey(hashToText(content, 24));
  return { key, load: async () => ({ key, gzipped: await compress(content) }) };
}
