import fs, { type FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';

import { DecodeStream } from 'encoding-sniffer';

import { chunksOf, openScratchFile, readBytes } from '../../util/scratch-files';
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

/** Unpacked first, which takes a moment, so that a broken or huge archive is refused at once. */
async function unpack(file: FileHandle, to: FileHandle): Promise<FileHandle> {
  const unpacked = pipeline(chunksOf(file), createGunzip({ chunkSize: 2 ** 18 }), () => undefined);
  await fs.writeFile(to, withinLimit(unpacked)).catch((error) => {
    const isDamaged = String(error.code).startsWith('Z_');
    throw isDamaged ? unreadableFile('the gzip file is cut short or damaged.') : error;
  });
  return to;
}

/** Only a byte order mark or an XML declaration names the encoding, and never a `<meta>` in the text. */
function decode(chunks: AsyncIterable<Buffer>, head: string): AsyncIterable<string> {
  const maxBytes = /^<\?xml[^>]*>/.exec(head)?.[0].length ?? 6;
  const decoder = new DecodeStream({ defaultEncoding: 'utf-8', maxBytes });
  return pipeline(chunks, decoder, () => undefined);
}

/** Reads any supported file. `location` is where it was fetched from, if anywhere. */
export async function* readFile(given: FileHandle, location?: string): AsyncGenerator<Found> {
  if ((await given.stat()).size > MAX_BYTES) throw tooLarge();
  const signature = (await readBytes(given, 0, 4)).toString('hex');
  if (['504b0304', 'd0cf11e0'].includes(signature)) {
    throw unreadableFile(
      'this is a workbook or a ZIP archive. Save the sheet as "CSV UTF-8", or unzip it.'
    );
  }

  const scratch = signature.startsWith('1f8b') ? await openScratchFile() : undefined;
  try {
    const file = scratch ? await unpack(given, scratch) : given;
    const head = (await readBytes(file, 0, 256)).toString();
    const start = await readAll(decode(chunksOf(file, 2 ** 16), head));
    if (!start.trim()) throw unreadableFile('the file is empty.');
    const text = decode(chunksOf(file), head);
    yield* start.trimStart().startsWith('<')
      ? readXml(text, location)
      : readCsv(text, start, head.startsWith('\ufeff'));
  } finally {
    await scratch?.close();
  }
}

export async function* readPath(file: string): AsyncGenerator<Found> {
  const stats = await fs.stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw unreadableFile(`there is no file at ${file}.`);
  const handle = await fs.open(file);
  try {
    yield* readFile(handle);
  } finally {
    await handle.close();
  }
}
