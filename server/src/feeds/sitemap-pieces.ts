import type { Row } from '../catalogue/columns';
import { sitemapUrl, sitemapVideo } from '../formats/sitemap';
import type { App } from '../settings';
import type { LeftOut } from '../shared';
import { cacheKey, type Piece } from './body';
import { MAIN_FEED, type Feed } from './feed';
import { fingerprintOf, type Fingerprint } from './fingerprint';
import { toSegment, type Segment } from './gzip';
import { createMarker } from './left-out';
import { toPages, wholePartsIn, type Listed } from './pages';
import { FILE_LIMIT, TARGET, type Load, type Range } from './ranges';

const BYTES_A_STEP = 2_000_000;

export interface FileRequest {
  feed: Feed;
  range: Range;
  expected: Load;
}

export type WrittenPiece = Omit<Piece, 'start' | 'end'> & Segment;

export const sitemapKey = (
  { settings }: App,
  feed: Feed,
  range: Range,
  rows: Fingerprint
): string => cacheKey('sitemap', settings.bases, feed.filter, range, rows);

/** Adds to `written`, and stops at a full file, which only one overloaded page can bring about. */
function writePage(page: Listed[], written: Load, leftOut: Map<Row, LeftOut>): string {
  let markup = '';
  for (const { row, video } of page) {
    const element = sitemapVideo(video);
    const bytes = Buffer.byteLength(markup ? element : sitemapUrl(video.loc, element));
    if (written.bytes + bytes > FILE_LIMIT.bytes || written.videos === FILE_LIMIT.videos) {
      leftOut.set(row, 'pageFull');
      continue;
    }
    written.bytes += bytes;
    written.videos++;
    markup += element;
  }
  return markup && sitemapUrl(page[0].video.loc, markup);
}

/** Reads a range and writes a piece for each of its non-empty parts, cut at `bits`. */
export async function writePieces(
  app: App,
  { feed, range, expected }: FileRequest,
  bits: number
): Promise<WrittenPiece[]> {
  const fitting = Math.ceil((BYTES_A_STEP * expected.videos) / (expected.bytes || 1));
  const step = Math.min(fitting || Infinity, TARGET.videos + 1);
  const written = { videos: 0, bytes: 0 };
  const marker = createMarker(app);

  function write(prefix: number, rows: Row[]): Promise<WrittenPiece> {
    const { pages, leftOut } = toPages(rows, feed, app.settings.bases);
    const markup = pages.map((page) => writePage(page, written, leftOut)).join('');
    if (feed === MAIN_FEED) marker.note(rows, leftOut);
    const read = fingerprintOf(rows);
    const key = sitemapKey(app, feed, { bits, prefix }, read);
    return toSegment(Buffer.from(markup)).then((segment) => ({ ...segment, key, rows: read }));
  }

  const pieces: Promise<WrittenPiece>[] = [];
  for await (const [prefix, rows] of wholePartsIn(app.strapi, feed, range, { step, bits })) {
    app.background.signal.throwIfAborted();
    pieces.push(write(prefix, rows));
  }
  marker.save();
  return Promise.all(pieces);
}
