import { lastChangeOfAll } from '../catalogue/changes';
import { sitemapIndex, URLSET } from '../formats/sitemap';
import type { App } from '../settings';
import { ANY_SITE, FIELD_NAMES, FIELDS } from '../shared';
import { resourceOf, type Resource } from './body';
import type { Cache } from './cache';
import { sitemapPath, type Feed } from './feed';
import type { PlannedFile, Planner } from './plan';
import { summarise } from './queries';
import { canSplit, FILE_LIMIT, isWithin, parentOf, rangeAround, TARGET, WHOLE } from './ranges';
import type { Load, Range } from './ranges';
import { buildSitemapFile } from './sitemap-file';
import { sitemapKey } from './sitemap-pieces';

const SINGLE_FILE: Load = { videos: TARGET.videos, bytes: FILE_LIMIT.bytes };

export const isServed = (file: PlannedFile): boolean => file.invalid < file.videos;

export interface Sitemaps {
  /** The one urlset of a small feed; undefined when the feed needs an index. */
  single(feed: Feed): Promise<Resource | undefined>;
  /** What stands at the feed's own URL. `base` is asked for only by an index. */
  top(feed: Feed, base: () => string): Promise<Resource>;
  /** Any range within the limits is served, so an older index keeps working. */
  file(feed: Feed, range: Range): Promise<Resource | undefined>;
  /** The range of the index that holds a page, found without counting the catalogue. */
  rangeOf(feed: Feed, pageHash: number): Promise<Range>;
}

export function createSitemaps(app: App, cache: Cache, planner: Planner): Sitemaps {
  const { strapi } = app;

  // The stored sizes are of paths on ANY_SITE. The real bases may add this much to a video.
  const bytesOfBases = (): number =>
    FIELD_NAMES.reduce((bytes, field) => {
      const base = FIELDS[field].sitemap && FIELDS[field].links?.base;
      return (
        bytes + Math.max(((base && app.settings.bases[base]?.length) || 0) - ANY_SITE.length, 0)
      );
    }, 0);

  const isLight = async (feed: Feed, range: Range): Promise<boolean> =>
    isWithin(await summarise(strapi, feed, range, TARGET.videos), TARGET);

  /** The index halves a range until it is light, so it names one whose parent is not. */
  async function isInIndex(feed: Feed, range: Range, load: Load): Promise<boolean> {
    if (!range.bits) return true;
    if (canSplit(range) && !isWithin(load, TARGET)) return false;
    return range.bits === 1 || !(await isLight(feed, parentOf(range)));
  }

  async function fileWithin(feed: Feed, range: Range, limit?: Load): Promise<Resource | undefined> {
    // A file is built under the settings of its key, even if they are saved anew meanwhile.
    const asNow = { ...app, settings: { ...app.settings } };
    const rows = await summarise(strapi, feed, range, limit?.videos ?? Infinity);
    const fullest = { ...rows, bytes: rows.bytes + rows.videos * bytesOfBases() };
    if ((limit && !isWithin(fullest, limit)) || (!rows.videos && range.bits)) return undefined;
    return cache({
      slot: sitemapPath(feed, range.bits ? range : undefined).slice(1),
      key: sitemapKey(asNow, feed, range, rows.fingerprint),
      rank: async () => ((await isInIndex(feed, range, rows)) ? 'index' : 'other'),
      build: (outdated) => buildSitemapFile(asNow, { feed, range, expected: rows }, outdated),
    });
  }

  const single: Sitemaps['single'] = (feed) => fileWithin(feed, WHOLE, SINGLE_FILE);

  async function index(feed: Feed, base: string): Promise<Resource> {
    // The feed has just proved large, so a count of nothing is from before another instance's writes.
    if (!(await planner.filesOf(feed)).length) planner.forget('all');
    const files = (await planner.filesOf(feed)).filter(isServed);
    const allChanged = await lastChangeOfAll(strapi);
    const links = files.map(({ range, lastChanged }) => ({
      url: base + sitemapPath(feed, range),
      lastmod: Math.max(lastChanged, allChanged),
    }));
    return resourceOf(links.length ? sitemapIndex(links) : URLSET.head + URLSET.tail);
  }

  return {
    single,
    top: async (feed, base) => (await single(feed)) ?? index(feed, base()),
    file: (feed, range) => fileWithin(feed, range, canSplit(range) ? FILE_LIMIT : undefined),
    async rangeOf(feed, pageHash) {
      for (let bits = 1; ; bits++) {
        const range = rangeAround(pageHash, bits);
        if (!canSplit(range) || (await isLight(feed, range))) return range;
      }
    },
  };
}
