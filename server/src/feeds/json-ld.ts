import type { Row } from '../catalogue/columns';
import { PAGE_HASH_BITS, pageHashOf } from '../catalogue/derive';
import { toScriptJson, videoObject } from '../formats/json-ld';
import type { App } from '../settings';
import { ANY_SITE, pathOf, readField, toTime } from '../shared';
import { resourceOf, type Resource } from './body';
import { MAIN_FEED } from './feed';
import { toPages, wholePagesIn } from './pages';
import { rangeAround, TARGET } from './ranges';

/** The rows listed now at this path, on any host, and now and then at another with the same hash. */
export async function rowsAround({ strapi }: App, pageHash: number): Promise<Row[]> {
  const range = rangeAround(pageHash, PAGE_HASH_BITS);
  let rows: Row[] = [];
  for await (const read of wholePagesIn(strapi, MAIN_FEED, range, TARGET.videos + 1)) {
    rows = rows.concat(read);
  }
  return rows;
}

/** Undefined when `page` is neither a URL nor a path. With no `siteUrl`, a path fits any host. */
export async function jsonLdResource(app: App, page: string): Promise<Resource | undefined> {
  const { bases } = app.settings;
  const wanted = readField('loc', page, { siteUrl: bases.siteUrl ?? ANY_SITE });
  const pageHash = pageHashOf(wanted);
  if (pageHash === undefined) return undefined;
  const objects = toPages(await rowsAround(app, pageHash), MAIN_FEED, bases)
    .pages.flat()
    .filter(({ video }) => wanted === video.loc || wanted === ANY_SITE + pathOf(video.loc))
    .map(({ video, row }) => videoObject(video, toTime(row.publishedAt)));
  return resourceOf(toScriptJson(objects));
}
