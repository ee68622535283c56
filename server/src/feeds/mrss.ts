import type { Row } from '../catalogue/columns';
import { hashOfItem, modifiedOf, orderColumnOf } from '../catalogue/modified';
import { FEED_ORDER_LENGTH } from '../catalogue/order';
import { guidOf } from '../catalogue/table';
import { mrssItem, mrssNotice, mrssPage } from '../formats/mrss';
import type { App, Settings } from '../settings';
import type { ChannelSettings } from '../shared';
import { inBatches } from '../util/batches';
import { hashToText } from '../util/hash';
import { cacheKey, type Body, type Resource } from './body';
import type { Cache } from './cache';
import { mrssPath, type Feed } from './feed';
import { fingerprintOf, type Fingerprint } from './fingerprint';
import { videoUnder } from './filter';
import { compress } from './gzip';
import { newestNotices, readNotices } from './notices';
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

function channelOf(
  { mrss }: Settings,
  { name, options }: Feed
): Required<Omit<ChannelSettings, 'language'>> & ChannelSettings {
  const locales = [options.locale ?? []].flat();
  return {
    title: options.title ?? (name ? `${mrss.title}: ${name}` : mrss.title),
    description: options.description ?? mrss.description,
    language: options.language ?? mrss.language ?? (locales.length === 1 ? locales[0] : undefined),
    pageSize: options.pageSize ?? mrss.pageSize,
  };
}

/** Empty for a row that is not in the feed after all. */
function itemOf({ bases, formerTerms }: Settings, { name, filter }: Feed, row: Row): string {
  const video = videoUnder({ filter, bases }, row);
  if (!video) return '';
  const own = modifiedOf(row, filter.download);
  // A change of settings may have brought it into the feed, or changed its URLs.
  const change = formerTerms[name]?.find(
    (terms) => terms.until > own && hashOfItem(videoUnder(terms, row)) !== hashOfItem(video)
  );
  return mrssItem(video, guidOf(row), change?.until ?? own);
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
  const { pageSize, ...about } = channelOf(settings, feed);
  const { order, takedownDays } = feed.options;
  const terms = [settings.bases, feed.filter, settings.formerTerms[feed.name], order, takedownDays];
  // One more than a page, which tells whether another follows.
  const bounds = { before: cursor?.before, limit: pageSize + 1 };
  const urlAfter = (after?: Cursor): string =>
    `${base}${mrssPath(feed)}${after ? `?after=${toCursor(after)}` : ''}`;
  const keyFor = (rows: Fingerprint): string =>
    cacheKey('mrss', terms, about, pageSize, feed.name, base, cursor, rows);
  const notices = () => (takedownDays ? newestNotices(strapi, feed, bounds) : undefined);

  async function build(): Promise<Body> {
    const rows = await newestRows(strapi, feed, bounds);
    const gone = await readNotices(notices());
    const placeOf = (row: Row): string =>
      (order === 'modified' && row[orderColumnOf(feed.filter.download)]) || String(row.feedOrder);
    const all = [
      ...rows.map((row) => ({ place: placeOf(row), write: () => itemOf(settings, feed, row) })),
      ...gone.map((notice) => ({ place: notice.place, write: () => mrssNotice(notice) })),
    ].sort((a, b) => Number(a.place < b.place) - Number(a.place > b.place));
    let items = '';
    for await (const batch of inBatches(all.slice(0, pageSize), 250)) {
      for (const { write } of batch) items += write();
    }
    const last = all.length > pageSize ? all[pageSize - 1].place : null;
    const channel = {
      ...about,
      link: settings.bases.siteUrl ?? base,
      self: urlAfter(cursor),
      next: last ? urlAfter({ before: last, number: (cursor?.number ?? 1) + 1 }) : undefined,
    };
    return {
      key: keyFor(fingerprintOf([...rows, ...gone])),
      gzipped: await compress(mrssPage(channel, items)),
    };
  }

  // A new video shifts every page, so a slot is a page's number and not its place.
  const slot = mrssPath(feed).slice(1) + (cursor ? `-${cursor.number}` : '');
  const key = keyFor(await summariseNewest(strapi, feed, bounds, notices()));
  return cache({ slot, key, rank: async () => 'page', build });
}
