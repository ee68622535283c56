import { createReadStream, createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer, text as readAll } from 'node:stream/consumers';
import { pipeline as pipe } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';

import { DecodeStream } from 'encoding-sniffer';

import { readCsv } from './csv';
import { unreadableFile, type Found } from './found';
import { readXml } from './xml';

export const MAX_BYTES = 200 * 2 ** 20;

const tooLarge = (): Error =>
  unreadableFile('the file is over 200 MB unpacked. Split it, and import each part.');

async function* withinLimit(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    if ((bytes += chunk.length) > MAX_BYTES) throw tooLarge();
    yield chunk;
  }
}

const signatureOf = async (file: string): Promise<string> =>
  (await buffer(createReadStream(file, { end: 3 }))).toString('hex');

/** Unpacked first, which takes a moment, so that a broken or huge archive is refused at once. */
async function unpack(file: string, to: string): Promise<string> {
  await pipe(createReadStream(file), createGunzip(), withinLimit, createWriteStream(to)).catch(
    (error) => {
      throw String(error.code).startsWith('Z_')
        ? unreadableFile('the gzip file is cut short or damaged.')
        : error;
    }
  );
  return to;
}

const textOf = (file: string, end?: number): AsyncIterable<string> =>
  pipeline(
    createReadStream(file, { end }),
    new DecodeStream({ defaultEncoding: 'utf-8' }),
    () => undefined
  );

/** Reads any supported file. `scratch` is a path that it may write to. */
export async function* readFile(
  given: string,
  scratch: string,
  location?: string
): AsyncGenerator<Found> {
  const stats = await fs.stat(given).catch(() => undefined);
  if (!stats?.isFile()) throw unreadableFile(`there is no file at ${given}.`);
  if (stats.size > MAX_BYTES) throw tooLarge();
  const signature = await signatureOf(given);
  if (['504b0304', 'd0cf11e0'].includes(signature)) {
    throw unreadableFile(
      'this is a workbook or a ZIP archive. Save the sheet as "CSV UTF-8", or unzip it.'
    );
  }

  const file = signature.startsWith('1f8b') ? await unpack(given, scratch) : given;
  const start = await readAll(textOf(file, 2 ** 16));
  if (!start.trim()) throw unreadableFile('the file is empty.');
  yield* start.trimStart().startsWith('<')
    ? readXml(textOf(file), location)
    : readCsv(textOf(file), start);
}
