import type { Core } from '@strapi/strapi';

import type { LeftOut, Row } from '../catalogue/columns';
import { facetsOfVideo } from '../catalogue/facets';
import { checkVideo, mediaOf } from '../shared/rules/check';
import { LIMITS } from '../shared/video/limits';
import type { Bases, Video } from '../shared/video/types';
import { toTime } from '../shared/video/values';
import { breathe, groupBy, inBatches } from '../util/batches';
import type { Feed } from './feed';
import { rowsIn } from './queries';
import type { Range } from './ranges';

/** A class, for the reason that `groupBy` avoids a literal. */
export class Entry {
  constructor(
    readonly row: Row,
    readonly video: Video
  ) {}
}

/** Checks every row again: one that came in past the hooks must never break a file. */
export function entriesOf(rows: Row[], feed: Feed, bases: Bases): Entry[] {
  const entries: Entry[] = [];
  for (const row of rows) {
    const { valid, video } = checkVideo(row, bases);
    if (!valid || !row.publishedAt) continue;
    // SQL matched on hashes, which two values can share.
    const facets = feed.facets.length ? facetsOfVideo(video, row.locale) : [];
    if (feed.facets.every((facet) => facets.includes(facet))) entries.push(new Entry(row, video));
  }
  return entries;
}

const by =
  (date: 'publishedAt' | 'createdAt') =>
  ({ row: a }: Entry, { row: b }: Entry): number =>
    toTime(a[date]) - toTime(b[date]) || a.id - b.id;

function trimPage(entries: Entry[], leftOut: Map<Row, LeftOut>): Entry[] {
  if (entries.length === 1) return entries;
  const latest = new Map<string | undefined, Entry>();
  for (const entry of entries.sort(by('publishedAt'))) {
    const earlier = latest.get(mediaOf(entry.video));
    if (earlier) leftOut.set(earlier.row, 'duplicate');
    latest.set(mediaOf(entry.video), entry);
  }
  // By creation, which a republish keeps: editing a video must not push it off a full page.
  const kept = [...latest.values()].sort(by('createdAt'));
  for (const { row } of kept.splice(LIMITS.videosPerPage)) leftOut.set(row, 'pageFull');
  return kept;
}

/** The videos of each page, as the sitemap and JSON-LD give them, and why the other rows are not. */
export function toPages(
  rows: Row[],
  feed: Feed,
  bases: Bases
): { pages: Entry[][]; leftOut: Map<Row, LeftOut> } {
  const entries = entriesOf(rows, feed, bases);
  const leftOut = new Map<Row, LeftOut>();
  if (entries.length < rows.length) {
    const valid = new Set(entries.map(({ row }) => row));
    for (const row of rows) if (!valid.has(row)) leftOut.set(row, 'invalid');
  }
  const pages = [...groupBy(entries, ({ video }) => video.loc).values()];
  return { pages: pages.map((page) => trimPage(page, leftOut)), leftOut };
}

const PAGES_AT_ONCE = 200;

/**
 * Reads a range `step` rows at a time, and hands it on in small parts that never divide a page.
 * An ordinary file is one step, and so one consistent read.
 */
export async function* wholePagesIn(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  step: number
): AsyncGenerator<Row[]> {
  for (let held: Row[] | undefined = []; held;) {
    const read = await rowsIn(strapi, feed, range, step, held.at(-1));
    const pages: Row[][] = [...groupBy(held.concat(read), (row) => row.pageHash).values()];
    held = read.length < step ? undefined : pages.pop();
    if (read.length > PAGES_AT_ONCE) await breathe();
    for await (const some of inBatches(pages, PAGES_AT_ONCE)) yield some.flat();
  }
}
