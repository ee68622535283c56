import { isDeepStrictEqual } from 'node:util';

import { PAGE_HASH_BITS } from '../catalogue/derive';
import { URLSET } from '../formats/sitemap';
import type { App } from '../settings';
import type { Body, Piece } from './body';
import { sumOf } from './fingerprint';
import { HEADER_BYTES, joinSegments, toSegment } from './gzip';
import { fingerprintsIn } from './queries';
import { FILE_LIMIT } from './ranges';
import { sitemapKey, writePieces, type FileRequest, type WrittenPiece } from './sitemap-pieces';

/* A file is cut into pieces by page hash, so that an edit costs one piece and not the file. */

// Smaller pieces are quicker to redo, and compress less well.
const VIDEOS_A_PIECE = 48;
// Each changed piece is a query of its own.
const MOST_CHANGED_PIECES = 4;

function bitsOfPieces({ range, expected }: FileRequest): number {
  const halvings = Math.ceil(Math.log2(Math.max(expected.videos / VIDEOS_A_PIECE, 1)));
  return Math.min(range.bits + halvings, PAGE_HASH_BITS);
}

const bytesIn = (pieces: { bytes: number }[]): number =>
  pieces.reduce((sum, { bytes }) => sum + bytes, 0);

// Such a file cannot have been cut short, so each of its pieces depends on its own rows alone.
const hasRoom = (pieces: Pick<Piece, 'bytes' | 'rows'>[]): boolean =>
  bytesIn(pieces) < FILE_LIMIT.bytes / 2 &&
  sumOf(pieces.map(({ rows }) => rows)).videos < FILE_LIMIT.videos;

/** Keeps the pieces that are still true. Undefined when the file must be read whole after all. */
async function mend(
  app: App,
  request: FileRequest,
  { gzipped, pieces = [] }: Body
): Promise<WrittenPiece[] | undefined> {
  if (pieces.length < 2 || !hasRoom(pieces)) return undefined;
  const { feed } = request;
  const bits = bitsOfPieces(request);
  const known = new Map(pieces.map((piece) => [piece.key, piece]));
  const parts = (await fingerprintsIn(app.strapi, feed, request.range, bits)).map((part) => ({
    ...part,
    kept: known.get(sitemapKey(app, feed, part.range, part.rows)),
  }));
  if (parts.filter(({ kept }) => !kept).length > MOST_CHANGED_PIECES) return undefined;

  const mended: WrittenPiece[] = [];
  for (const { range, rows, kept } of parts) {
    const [piece] = kept
      ? [{ ...kept, deflated: gzipped.subarray(kept.start, kept.end) }]
      : await writePieces(app, { ...request, range }, bits);
    // It changed again meanwhile. A video that moved could then be in two pieces, or in none.
    if (!isDeepStrictEqual(piece?.rows, rows)) return undefined;
    mended.push(piece);
  }
  return hasRoom(mended) ? mended : undefined;
}

const FRAME = Promise.all([URLSET.head, URLSET.tail].map((text) => toSegment(Buffer.from(text))));

/** The body's key is made from the rows that it read, which may be newer than `expected`. */
export async function buildSitemapFile(
  app: App,
  request: FileRequest,
  outdated?: Body
): Promise<Body> {
  const written =
    (outdated && (await mend(app, request, outdated))) ??
    (await writePieces(app, request, bitsOfPieces(request)));
  const key = sitemapKey(app, request.feed, request.range, sumOf(written.map(({ rows }) => rows)));
  // The XSD rejects an empty urlset, so only the top file is ever served as one.
  if (!bytesIn(written) && request.range.bits) return { key, gzipped: Buffer.alloc(0) };

  const [head, tail] = await FRAME;
  let end = HEADER_BYTES + head.deflated.length;
  const pieces = written.map(({ deflated, ...piece }): Piece => {
    end += deflated.length;
    return { ...piece, start: end - deflated.length, end };
  });
  return { key, gzipped: joinSegments([head, ...written, tail]), pieces };
}
