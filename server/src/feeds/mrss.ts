import { inBatches } from '../batches';
import type { Row } from '../catalogue/columns';
import { FEED_ORDER_LENGTH } from '../catalogue/derive';
import { guidOf } from '../catalogue/table';
import { mrssItem, mrssPage } from '../formats/mrss';
import { hashToText } from '../hash';
import type { App } from '../settings';
import { compress, keyOf, type Body, type Resource } from './body';
import type { Cache } from './cache';
import { mrssPath, type Feed } from './feed';
import { entriesOf } from './pages';
import { newestRows } from './queries';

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
  const read = (whole: boolean): Promise<Row[]> =>
    newestRows(strapi, feed, { before, limit: pageSize + 1, whole });
  const lastOf = (rows: Row[]): string | undefined =>
    (rows.length > pageSize && rows[pageSize - 1].feedOrder) || undefined;
  const urlAfter = (feedOrder?: string): string =>
    `${base}${mrssPath(feed)}${feedOrder ? `?after=${toCursor(feedOrder)}` : ''}`;

  function keyFor(rows: Row[]): string {
    const versions = rows.slice(0, pageSize).map(({ id, stamp }) => `${id}.${stamp}`);
    return keyOf(
      'mrss',
      settings.bases,
      settings.mrss,
      feed,
      base,
      before,
      versions.join(),
      lastOf(rows)
    );
  }

  async function build(): Promise<Body> {
    const rows = await read(true);
    let items = '';
    for await (const batch of inBatches(rows.slice(0, pageSize), 250)) {
      for (const { row, video } of entriesOf(batch, feed, settings.bases)) {
        items += mrssItem(video, guidOf(row));
      }
    }
    const channel = {
      title: feed.name ? `${title}: ${feed.name}` : title,
      description,
      link: settings.bases.siteUrl ?? base,
      self: urlAfter(before),
      next: lastOf(rows) && urlAfter(lastOf(rows)),
    };
    return { key: keyFor(rows), gzipped: await compress(Buffer.from(mrssPage(channel, items))) };
  }

  const rows = await read(false);
  // Named by a row, not by the cursor or the host, so requests cannot add slots at will.
  const slot = mrssPath(feed).slice(1) + (before ? `-${rows[0]?.id ?? 'end'}` : '');
  return cache({ slot, key: keyFor(rows), build });
}
