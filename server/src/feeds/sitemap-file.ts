import type { Row } from '../catalogue/columns';
import { markAfterBuild, saveMarks, wasDerivedInFormat1 } from '../catalogue/marks';
import { REDERIVE_BATCH, refreshRows } from '../catalogue/rederive';
import { sitemapUrl, sitemapVideo, URLSET } from '../formats/sitemap';
import type { App } from '../settings';
import type { LeftOut } from '../shared';
import { groupBy, inBatches } from '../util/batches';
import { cacheKey, compress, type Body } from './body';
import { MAIN_FEED, type Feed } from './feed';
import { fingerprintOf, NO_ROWS, type Fingerprint } from './fingerprint';
import { toPages, wholePagesIn, type Listed } from './pages';
import { FILE_LIMIT, TARGET, type Load, type Range } from './ranges';

const BYTES_A_STEP = 2_000_000;

export const sitemapKey = (
  { settings }: App,
  feed: Feed,
  range: Range,
  rows: Fingerprint
): string => cacheKey('sitemap', settings.bases, feed.filter, range, rows);

/** Writes pages until the file is full, which only a single overloaded page can bring about. */
function createWriter(): {
  write(pages: Listed[][], leftOut: Map<Row, LeftOut>): Buffer;
  written: Load;
} {
  const written = { videos: 0, bytes: 0 };
  function writePage(page: Listed[], leftOut: Map<Row, LeftOut>): string {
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
  return {
    written,
    write: (pages, leftOut) => Buffer.from(pages.map((page) => writePage(page, leftOut)).join('')),
  };
}

function recordLeftOut(app: App, rows: Row[], leftOut: Map<Row, LeftOut>): void {
  const markFor = (row: Row): string | null =>
    markAfterBuild(row, leftOut.get(row), app.settings.bases);
  const outdated = rows.filter(wasDerivedInFormat1);
  const changed = rows.filter((row) => row.leftOut !== markFor(row) && !wasDerivedInFormat1(row));
  if (!changed.length && !outdated.length) return;
  app.background.start('Noting what was left out', async () => {
    for await (const batch of inBatches(outdated, REDERIVE_BATCH)) {
      await refreshRows(app.strapi, batch);
    }
    for (const [mark, group] of groupBy(changed, markFor)) {
      for await (const batch of inBatches(group, 500)) await saveMarks(app.strapi, batch, mark);
    }
  });
}

/** The body's key is made from the rows that it read, which may be newer than `expected`. */
export async function buildSitemapFile(
  app: App,
  { feed, range, expected }: { feed: Feed; range: Range; expected: Load }
): Promise<Body> {
  const fitting = Math.ceil((BYTES_A_STEP * expected.videos) / (expected.bytes || 1));
  const step = Math.min(fitting || Infinity, TARGET.videos + 1);
  let read = NO_ROWS;
  const { write, written } = createWriter();
  const parts: Buffer[] = [Buffer.from(URLSET.head)];

  for await (const rows of wholePagesIn(app.strapi, feed, range, step)) {
    app.background.signal.throwIfAborted();
    read = fingerprintOf(rows, read);
    const { pages, leftOut } = toPages(rows, feed, app.settings.bases);
    parts.push(write(pages, leftOut));
    if (feed === MAIN_FEED) recordLeftOut(app, rows, leftOut);
  }

  // The XSD rejects an empty urlset, so only the top file is ever served as one.
  const isServed = written.videos > 0 || range.bits === 0;
  return {
    key: sitemapKey(app, feed, range, read),
    gzipped: isServed
      ? await compress(Buffer.concat([...parts, Buffer.from(URLSET.tail)]))
      : Buffer.alloc(0),
  };
}
