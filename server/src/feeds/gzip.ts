import { promisify } from 'node:util';
import { constants, crc32, deflateRaw, gzip, gzipSync } from 'node:zlib';

// The lowest level: the default takes far longer, for files that are little smaller.
const LEVEL = 1;
// Up to this length, another thread and zlib's full tables cost more than the work itself.
const SHORT = 8 * 1024;

export async function compress(content: Buffer | string): Promise<Buffer> {
  const gzipped =
    content.length <= SHORT
      ? gzipSync(content, { level: LEVEL, memLevel: 4, windowBits: 13 })
      : await promisify(gzip)(content, { level: LEVEL, chunkSize: 64 * 1024 });
  // A small result is a view of a whole chunk, which the cache would keep alive.
  return Buffer.from(gzipped);
}

/** A stretch of a file, compressed apart from the rest so that it can be replaced alone. */
export interface Segment {
  deflated: Buffer;
  /** The size and CRC of its content. */
  bytes: number;
  crc: number;
}

export async function toSegment(content: Buffer): Promise<Segment> {
  const options = { level: LEVEL, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
  return {
    deflated: await promisify(deflateRaw)(content, options),
    bytes: content.length,
    crc: crc32(content),
  };
}

// An empty gzip file is a header, a closing block, and eight bytes for the CRC and size.
const EMPTY = gzipSync('');
export const HEADER_BYTES = 10;

/** One gzip stream, since many clients read only the first of several in a row. */
export function joinSegments(segments: Segment[]): Buffer {
  const zeros = Buffer.alloc(Math.max(...segments.map(({ bytes }) => bytes)));
  let [crc, size] = [0, 0];
  for (const segment of segments) {
    // A CRC is linear, so crc(A + B) = crc(A + zeros) ^ crc(zeros) ^ crc(B), with no need for B itself.
    const blank = zeros.subarray(0, segment.bytes);
    crc = (crc32(blank, crc) ^ crc32(blank) ^ segment.crc) >>> 0;
    size += segment.bytes;
  }
  const file = Buffer.concat([
    EMPTY.subarray(0, HEADER_BYTES),
    ...segments.map(({ deflated }) => deflated),
    EMPTY.subarray(HEADER_BYTES),
  ]);
  file.writeUInt32LE(crc, file.length - 8);
  file.writeUInt32LE(size, file.length - 4);
  return file;
}
