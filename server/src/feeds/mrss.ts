import { FEED_ORDER_LENGTH } from '../catalogue/derive';
import { guidOf } from '../catalogue/table';
import { mrssItem, mrssPage } from '../formats/mrss';
import type { App } from '../settings';
import { inBatches } from '../util/batches';
import { hashToText } from '../util/hash';
import { cacheKey, compress, type Body, type Resource } from './body';
import type { Cache } from './cache';
import { mrssPath, type Feed } from './feed';
import { fingerprintOf, type Fingerprint } from './fingerprint';
import { validIn } from './pages';
import { newestRows, summariseNewest } from './queries';

export interface Cursor {
  /** The place of the previous page's last video. */
  before: string;
  /** Counted from the first page. It only names the page's slot in the cache. */
  number: number;
}

// The check characters turn away a mangled or made-up cursor before it costs a query.
function toCursor({ before, number }: Cursor): string {
  const suffix = number ? `-${number}` : '';
  return before + hashToText(before + suffix, 4) + suffix;
}

export function fromCursor(text: unknown): Cursor | undefined {
  const before = String(text).slice(0, FEED_ORDER_LENGTH);
  const cursor = { before, number: Number(/-(\d{1,9})$/.exec(String(text))?.[1] ?? 0) };
  return /^[a-z\d]+$/.test(before) && text === toCursor(cursor) ? cursor : undefined;
}

export interface PageRequest {
  feed: Feed;
  base: string;
  cursor?: Cursor;
}

/** Pages are cut by key, not by offset: the last costs what the first does, and edits shift none. */
export async function mrssResource(
  app: App,
  cache: Cache,
  request: PageRequest
): Promise<Resource> {
  const { strapi } = app;
  const settings = { ...app.settings };
  const { feed, base, cursor } = request;
  const { pageSize, title, description } = settings.mrss;
  // One more than a page, which tells whether another follows.
  const bounds = { before: cursor?.before, limit: pageSize + 1 };
  const urlAfter = (after?: Cursor): string =>
    `${base}${mrssPath(feed)}${after ? `?after=${toCursor(after)}` : ''}`;
  const keyFor = (rows: Fingerprint): string =>
    cacheKey('mrss', settings.bases, settings.mrss, feed.name, feed.facets, base, cursor, rows);

  async function build(): Promise<Body> {
    const rows = await newestRows(strapi, feed, bounds);
    let items = '';
    for await (const batch of inBatches(rows.slice(0, pageSize), 250)) {
      for (const { row, video } of validIn(batch, feed, settings.bases)) {
        items += mrssItem(video, guidOf(row));
      }
    }
    const last = rows.length > pageSize ? rows[pageSize - 1].feedOrder : null;
    const channel = {
      title: feed.name ? `${title}: ${feed.name}` : title,
      description,
      link: settings.bases.siteUrl ?? base,
      self: urlAfter(cursor),
      next: last ? urlAfter({ before: last, number: (cursor?.number ?? 1) + 1 }) : undefined,
    };
    return {
      key: keyFor(fingerprintOf(rows)),
      gzipped: await compress(mrssPage(channel, items)),
    };
  }

  // A new video shifts every page, so a slot is a page's number and not its place.
  const slot = mrssPath(feed).slice(1) + (cursor ? `-${cursor.number}` : '');
  const key = keyFor(await summariseNewest(strapi, feed, bounds));
  return cache({ slot, key, rank: async () => 'page', build });
}
