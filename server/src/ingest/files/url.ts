import fs, { type FileHandle } from 'node:fs/promises';

import { errors } from '@strapi/utils';

import type { Client, Reply } from '../../outbound/client';
import { FetchError } from '../../outbound/errors';
import { LIMITS, parseUrl, withoutSecrets } from '../../shared';
import { hashToText } from '../../util/hash';
import { openScratchFile } from '../../util/scratch-files';
import { MAX_BYTES, readFile } from './file';
import { gap, unreadableFile, type Found } from './found';

const DOWNLOAD_MS = 300_000;
const MOST_DOCUMENTS = 50_000;
// The protocol allows no index in an index, though some sites have one.
const DEEPEST_INDEX = 3;
const MOST_IDLE_PAGES = 10;

/** What a server needs in order to say that a document has not changed. */
export type Validators = Record<string, string>;

export class NotModified extends Error {}

class DeadFile extends errors.ValidationError {}

export interface UrlOptions {
  signal: AbortSignal;
  /** Go on where a file of an index cannot be fetched. */
  skipDeadFiles?: boolean;
  /** Throws `NotModified` when they still hold. */
  validators?: Validators;
  /** Called for a list of one document: an index may stay the same while its files change. */
  onValidators?(validators: Validators): void;
}

async function download(
  client: Client,
  url: string,
  to: FileHandle,
  { signal, validators: headers }: UrlOptions
): Promise<Reply> {
  const dead = (why: string): Error => new DeadFile(unreadableFile(why).message);
  const options = { maxBytes: MAX_BYTES, timeoutMs: DOWNLOAD_MS, signal, headers };
  try {
    return await client.stream(url, options, async (reply, body) => {
      if (reply.status === 304 && headers) throw new NotModified();
      if (reply.status !== 200) throw dead(`the server answered ${reply.status}.`);
      await fs.writeFile(to, body);
      return reply;
    });
  } catch (error) {
    throw error instanceof FetchError ? dead(`${error.message}.`) : error;
  }
}

function validatorsOf({ header }: Reply): Validators {
  const all = { 'if-none-match': header('etag'), 'if-modified-since': header('last-modified') };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}

/** Reads a URL, and every sitemap or next page that it leads to, each once. */
export async function* readUrl(
  client: Client,
  start: string,
  options: UrlOptions
): AsyncGenerator<Found> {
  // Each URL, with the number of indexes above it. A Map's iterator also visits what is added.
  const urls = new Map([[start, 0]]);
  const items = new Set<string>();
  let idlePages = 0;

  function follow(link: string, location: string, depth: number): void {
    const url = parseUrl(link, location)?.href ?? link;
    if (!urls.has(url)) urls.set(url, depth);
    if (urls.size > MOST_DOCUMENTS) {
      throw unreadableFile(`it leads to more than ${MOST_DOCUMENTS} files.`);
    }
    if (depth > DEEPEST_INDEX) {
      throw unreadableFile(`indexes are nested more than ${DEEPEST_INDEX} deep.`);
    }
    if (url.length > LIMITS.url && url !== start) {
      throw unreadableFile(`a link is over ${LIMITS.url} characters long.`);
    }
  }

  async function* readOne(url: string, depth: number, file: FileHandle): AsyncGenerator<Found> {
    const at = <Item extends { where: string }>(item: Item): Item =>
      url === start ? item : { ...item, where: `${withoutSecrets(url)}, ${item.where}` };
    const reply = await download(
      client,
      url,
      file,
      url === start ? options : { signal: options.signal }
    );
    const location = reply.url;
    const known = items.size;
    let next: string | undefined;
    for await (const found of readFile(file, location)) {
      if ('link' in found) {
        if (found.kind === 'next') next ??= found.link;
        else follow(found.link, location, depth + 1);
        continue;
      }
      if (found.item !== undefined) items.add(hashToText(found.item, 12));
      yield 'video' in found ? { video: at(found.video) } : { problem: at(found.problem) };
    }
    if (next === undefined && urls.size === 1) options.onValidators?.(validatorsOf(reply));
    if (next === undefined) return;
    idlePages = items.size > known ? 0 : idlePages + 1;
    if (idlePages < MOST_IDLE_PAGES) follow(next, location, depth);
    else {
      yield gap(
        withoutSecrets(url),
        `${idlePages} pages in a row had nothing new, so no more were read.`
      );
    }
  }

  for (const [url, depth] of urls) {
    const file = await openScratchFile();
    try {
      yield* readOne(url, depth, file);
    } catch (error) {
      const isSkippable = error instanceof DeadFile && depth > 0;
      if (isSkippable && options.skipDeadFiles) {
        yield gap(withoutSecrets(url), 'Skipped: this file of the index could not be fetched.');
        continue;
      }
      if (error instanceof errors.ValidationError) error.message += ` (${withoutSecrets(url)})`;
      if (isSkippable) error.message += ' To import the other files, choose to skip dead ones.';
      throw error;
    } finally {
      await file.close();
    }
  }
}
