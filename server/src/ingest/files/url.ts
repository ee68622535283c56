import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

import { errors } from '@strapi/utils';

import { FetchError, type Client } from '../../outbound/client';
import { parseUrl } from '../../shared';
import { MAX_BYTES, readFile } from './file';
import { unreadableFile, type Found } from './found';

const DOWNLOAD_MS = 300_000;
const MOST_DOCUMENTS = 50_000;

/** Gives the URL at which the redirects ended. */
async function download(
  client: Client,
  url: string,
  to: string,
  signal: AbortSignal
): Promise<string> {
  try {
    return await client.stream(
      url,
      { maxBytes: MAX_BYTES, timeoutMs: DOWNLOAD_MS, signal },
      async (reply, body) => {
        if (reply.status !== 200) throw unreadableFile(`the server answered ${reply.status}.`);
        await pipeline(body, createWriteStream(to));
        return reply.url;
      }
    );
  } catch (error) {
    throw error instanceof FetchError ? unreadableFile(`${error.message}.`) : error;
  }
}

/** Reads a URL, and every sitemap or next page that it leads to, each once. */
export async function* readUrl(
  client: Client,
  start: string,
  folder: string,
  signal: AbortSignal
): AsyncGenerator<Found> {
  const [packed, unpacked] = ['download', 'unpacked'].map((name) => path.join(folder, name));
  // A Set's iterator also visits what is added along the way.
  const urls = new Set([start]);
  for (const url of urls) {
    const at = <Item extends { where: string }>(item: Item): Item =>
      url === start ? item : { ...item, where: `${url}, ${item.where}` };
    try {
      const location = await download(client, url, packed, signal);
      for await (const found of readFile(packed, unpacked, location)) {
        if ('video' in found) yield { video: at(found.video) };
        else if ('problem' in found) yield { problem: at(found.problem) };
        else urls.add(parseUrl(found.link, location)?.href ?? found.link);
        if (urls.size > MOST_DOCUMENTS) {
          throw unreadableFile(`it leads to more than ${MOST_DOCUMENTS} files.`);
        }
      }
    } catch (error) {
      if (error instanceof errors.ValidationError) error.message += ` (${url})`;
      throw error;
    }
  }
}
