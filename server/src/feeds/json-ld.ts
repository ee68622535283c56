import type { Row } from '../catalogue/columns';
import { PAGE_HASH_BITS, pageHashOf } from '../catalogue/derive';
import { toScriptJson, videoObject } from '../formats/json-ld';
import type { App } from '../settings';
import { ANY_SITE, pathOf, readField, toTime } from '../shared';
import { hashToText } from '../util/hash';
import { cacheKey, compress, resourceOf, type Resource } from './body';
import type { Cache } from './cache';
import { MAIN_FEED } from './feed';
import { fingerprintOf, type Fingerprint } from './fingerprint';
import { toPages, validIn, wholePagesIn, type Listed } from './pages';
import { rowsIn, summarise } from './queries';
import { rangeAround, TARGET } from './ranges';

/** The rows listed now at this path, on any host, and now and then at another with the same hash. */
export async function rowsAround({ strapi }: App, pageHash: number): Promise<Row[]> {
  const range = rangeAround(pageHash, PAGE_HASH_BITS);
  const parts: Row[][] = [];
  for await (const read of wholePagesIn(strapi, MAIN_FEED, range, TARGET.videos + 1)) {
    parts.push(read);
  }
  return parts.flat();
}

// Up to this many videos, a page is quicker to write than to look up in the cache.
const FEW_VIDEOS = 20;

/** Undefined when `page` is neither a URL nor a path. With no `siteUrl`, a path fits any host. */
export async function jsonLdResource(
  app: App,
  cache: Cache,
  page: string
): Promise<Resource | undefined> {
  const { bases } = app.settings;
  const siteUrl = bases.siteUrl ?? ANY_SITE;
  const wanted = String(readField('loc', page, { siteUrl }));
  const pageHash = pageHashOf(wanted);
  if (pageHash === undefined) return undefined;
  const range = rangeAround(pageHash, PAGE_HASH_BITS);
  const isWanted = ({ video }: Listed): boolean =>
    wanted === video.loc || wanted === ANY_SITE + pathOf(video.loc);
  const write = (rows: Row[]): string =>
    toScriptJson(
      toPages(rows, MAIN_FEED, bases)
        .pages.flat()
        .filter(isWanted)
        .map(({ video, row }) => videoObject(video, toTime(row.publishedAt)))
    );

  const first = await rowsIn(app.strapi, MAIN_FEED, range, FEW_VIDEOS + 1);
  if (first.length <= FEW_VIDEOS) return resourceOf(write(first));

  const keyFor = (rows: Fingerprint): string => cacheKey('json-ld', bases, wanted, rows);
  return cache({
    slot: `json-ld-${hashToText(wanted, 16)}`,
    key: keyFor((await summarise(app.strapi, MAIN_FEED, range, Infinity)).fingerprint),
    // Anyone can ask for this path on ever new hosts, where it has no videos.
    rank: async () => (validIn(first, MAIN_FEED, bases).some(isWanted) ? 'page' : 'other'),
    async build() {
      const rows = await rowsAround(app, pageHash);
      return { key: keyFor(fingerprintOf(rows)), gzipped: await compress(write(rows)) };
    },
  });
}
