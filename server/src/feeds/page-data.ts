import type { Row } from '../catalogue/columns';
import { PAGE_HASH_BITS, pageHashOf } from '../catalogue/derive';
import { toScriptJson, videoObject } from '../formats/json-ld';
import { openGraph } from '../formats/open-graph';
import type { App, Settings } from '../settings';
import { ANY_SITE, pathOf, readField, toTime, withoutParameters, type Video } from '../shared';
import { hashToText } from '../util/hash';
import { cacheKey, resourceOf, type Resource } from './body';
import type { Cache } from './cache';
import { MAIN_FEED } from './feed';
import { fingerprintOf, type Fingerprint } from './fingerprint';
import { compress } from './gzip';
import { toPages, wholePartsIn, type Listed } from './pages';
import { rowsIn, summarise } from './queries';
import { rangeAround, TARGET } from './ranges';

/* What a website asks for to put in the head of one page. */

/** The rows listed now at this path, on any host, and now and then at another with the same hash. */
export async function rowsAround({ strapi }: App, pageHash: number): Promise<Row[]> {
  const range = rangeAround(pageHash, PAGE_HASH_BITS);
  const cut = { step: TARGET.videos + 1, bits: PAGE_HASH_BITS };
  for await (const [, rows] of wholePartsIn(strapi, MAIN_FEED, range, cut)) return rows;
  return [];
}

// Up to this many videos, a page is quicker to write than to look up in the cache.
const FEW_VIDEOS = 20;

export const jsonLdOf = (
  { seekParameter, hasSeveralLocales }: Settings,
  { video, row }: { video: Video; row: Pick<Row, 'locale' | 'publishedAt'> }
): object =>
  videoObject(video, toTime(row.publishedAt), {
    seekParameter,
    language: hasSeveralLocales ? row.locale : undefined,
  });

const FORMATS = {
  'json-ld': (videos: Listed[], settings: Settings) =>
    videos.map((listed) => jsonLdOf(settings, listed)),
  'open-graph': ([first]: Listed[]) => (first ? openGraph(first.video) : []),
};

export type PageFormat = keyof typeof FORMATS;
export const PAGE_FORMATS = Object.keys(FORMATS) as PageFormat[];

/** The page as given, and then as a visitor's link may have strayed from it. */
function spellingsOf(page: string, { seekParameter = 't' }: Settings): Set<string> {
  const bare = withoutParameters(page, (name) => name === seekParameter || name.startsWith('utm_'));
  const withOtherSlash = (url: string): string =>
    url.replace(/^[^?]*/, (path) =>
      pathOf(path) === '/' ? path : path.endsWith('/') ? path.slice(0, -1) : `${path}/`
    );
  return new Set([page, bare, withOtherSlash(page), withOtherSlash(bare)]);
}

/** Undefined when this spelling has no videos. */
async function resourceAt(
  app: App,
  cache: Cache,
  wanted: string,
  format: PageFormat
): Promise<Resource | undefined> {
  const settings = { ...app.settings };
  const { bases, seekParameter, hasSeveralLocales } = settings;
  const pageHash = pageHashOf(wanted);
  if (pageHash === undefined) return undefined;
  const range = rangeAround(pageHash, PAGE_HASH_BITS);
  const isWanted = ({ video }: Listed): boolean =>
    wanted === video.loc || wanted === ANY_SITE + pathOf(video.loc);
  const videosIn = (rows: Row[]): Listed[] =>
    toPages(rows, MAIN_FEED, bases).pages.flat().filter(isWanted);
  const write = (videos: Listed[]): string => toScriptJson(FORMATS[format](videos, settings));

  const first = await rowsIn(app.strapi, MAIN_FEED, range, FEW_VIDEOS + 1);
  const videos = videosIn(first);
  if (first.length <= FEW_VIDEOS) return videos.length ? resourceOf(write(videos)) : undefined;

  const keyFor = (rows: Fingerprint): string =>
    cacheKey(format, bases, seekParameter, hasSeveralLocales, wanted, rows);
  return cache({
    slot: `${format}-${hashToText(wanted, 16)}`,
    key: keyFor((await summarise(app.strapi, MAIN_FEED, range, Infinity)).fingerprint),
    // Anyone can ask for this path on ever new hosts, where it has no videos.
    rank: async () => (videos.length ? 'page' : 'other'),
    async build() {
      const rows = await rowsAround(app, pageHash);
      return { key: keyFor(fingerprintOf(rows)), gzipped: await compress(write(videosIn(rows))) };
    },
  });
}

/** Undefined when `page` is neither a URL nor a path. With no `siteUrl`, a path fits any host. */
export async function pageResource(
  app: App,
  cache: Cache,
  page: string,
  format: PageFormat
): Promise<Resource | undefined> {
  const given = readField('loc', page, { siteUrl: app.settings.bases.siteUrl ?? ANY_SITE });
  if (typeof given !== 'string') return undefined;
  for (const spelling of spellingsOf(given, app.settings)) {
    const resource = await resourceAt(app, cache, spelling, format);
    if (resource) return resource;
  }
  return resourceOf('[]');
}
