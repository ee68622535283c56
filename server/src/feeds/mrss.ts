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

// The check characters turn away a mangled or made-up cursor before it costs a query.
const toCursor = (feedOrder: string): string => feedOrder + hashToText(feedOrder, 4);

export function fromCursor(cursor: unknown): string | undefined {
  const feedOrder = String(cursor).slice(0, FEED_ORDER_LENGTH);
  return /^[a-z\d]+$/.test(feedOrder) && cursor === toCursor(feedOrder) ? feedOrder : undefined;
}

export interface PageRequest {
  feed: Feed;
  base: string;
  /** The place of the previous page's last video. */
  before?: string;
}

/** Pages are cut by key, not by offset: the last costs what the first does, and edits shift none. */
export async function mrssResource(
  app: App,
  cache: Cache,
  request: PageRequest
): Promise<Resource> {
  const { strapi, settings } = app;
  const { feed, base, before } = request;
  const { pageSize, title, description } = settings.mrss;
  // One more than a page, which tells whether another follows.
  const bounds = { before, limit: pageSize + 1 };
  const urlAfter = (feedOrder?: string): string =>
    `${base}${mrssPath(feed)}${feedOrder ? `?after=${toCursor(feedOrder)}` : ''}`;
  const keyFor = (rows: Fingerprint): string =>
    cacheKey('mrss', settings.bases, settings.mrss, feed, base, before, rows);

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
      self: urlAfter(before),
      next: last ? urlAfter(last) : undefined,
    };
    return {
      key: keyFor(fingerprintOf(rows)),
      gzipped: await compress(mrssPage(channel, items)),
    };
  }

  const { fingerprint, start } = await summariseNewest(strapi, feed, bounds);
  // Named by a row, not by the cursor or the host, so requests cannot add slots at will.
  const slot = mrssPath(feed).slice(1) + (before ? `-${start}` : '');
  return cache({ slot, key: keyFor(fingerprint), build });
}
