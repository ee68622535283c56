import type { Core } from '@strapi/strapi';

import type { Row } from '../catalogue/columns';
import { LIMITS, mediaIdOf, toTime } from '../shared';
import type { Bases, LeftOut, Video } from '../shared';
import { groupBy, yieldToRequests } from '../util/batches';
import type { Feed } from './feed';
import { videoUnder } from './filter';
import { rowsIn } from './queries';
import { rangeAround, type Range } from './ranges';

/** A row that is in a feed, with its clean values. */
export interface Listed {
  row: Row;
  video: Video;
}

/** Checks every row again: one may have come in past the hooks, and SQL matches facets by hashes. */
export function validIn(rows: Row[], { filter }: Feed, bases: Bases): Listed[] {
  const videos: Listed[] = [];
  const terms = { filter, bases };
  for (const row of rows) {
    const video = videoUnder(terms, row);
    if (video) videos.push({ row, video });
  }
  return videos;
}

const by =
  (date: 'publishedAt' | 'createdAt') =>
  ({ row: a }: Listed, { row: b }: Listed): number =>
    toTime(a[date]) - toTime(b[date]) || a.id - b.id;

function trimPage(videos: Listed[], leftOut: Map<Row, LeftOut>): Listed[] {
  if (videos.length === 1) return videos;
  const latest = new Map<string, Listed>();
  for (const listed of videos.sort(by('publishedAt'))) {
    const media = mediaIdOf(listed.video);
    const earlier = latest.get(media);
    if (earlier) leftOut.set(earlier.row, 'duplicate');
    latest.set(media, listed);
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
): { pages: Listed[][]; leftOut: Map<Row, LeftOut> } {
  const videos = validIn(rows, feed, bases);
  const leftOut = new Map<Row, LeftOut>();
  if (videos.length < rows.length) {
    const valid = new Set(videos.map(({ row }) => row));
    for (const row of rows) if (!valid.has(row)) leftOut.set(row, 'invalid');
  }
  const pages = [...groupBy(videos, ({ video }) => video.loc).values()];
  return { pages: pages.map((page) => trimPage(page, leftOut)), leftOut };
}

const ROWS_AT_ONCE = 200;

/**
 * Reads a range `step` rows at a time, and hands on each part of it whole, cut at `bits`, with its
 * prefix. An ordinary file is one step, and so one consistent read.
 */
export async function* wholePartsIn(
  strapi: Core.Strapi,
  feed: Feed,
  range: Range,
  { step, bits }: { step: number; bits: number }
): AsyncGenerator<[number, Row[]]> {
  const prefixOf = (row: Row): number => rangeAround(Number(row.pageHash), bits).prefix;
  let sincePause = 0;
  for (let held: Row[] | undefined = []; held;) {
    const read = await rowsIn(strapi, feed, range, step, held.at(-1));
    const parts: [number, Row[]][] = [...groupBy(held.concat(read), prefixOf)];
    held = read.length < step ? undefined : parts.pop()?.[1];
    sincePause += read.length;
    for (const part of parts) {
      if (sincePause > ROWS_AT_ONCE) {
        await yieldToRequests();
        sincePause = 0;
      }
      sincePause += part[1].length;
      yield part;
    }
  }
}
