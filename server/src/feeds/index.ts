import { TABLE } from '../catalogue/columns';
import type { Touched } from '../catalogue/lifecycles';
import { sortByBytes } from '../db/dialect';
import type { App } from '../settings';
import type { Resource } from './body';
import { createCache } from './cache';
import { watchCalendar } from './calendar';
import { feedsOf, hasMrss, type Feed } from './feed';
import { NOTICES_TABLE } from './notices';
import { pageResource, type PageFormat } from './page-data';
import { mrssResource, type PageRequest } from './mrss';
import { createPlanner, type Planner } from './plan';
import { contains, type Range } from './ranges';
import { createRegenerator } from './regenerator';
import { createSitemaps, type Sitemaps } from './sitemaps';

export interface Feeds {
  all(): Feed[];
  /** To be called when the settings have changed, or with `isMigrated` when no row of format 1 is left. */
  reload(isMigrated?: true): void;
  planner: Planner;
  sitemaps: Sitemaps;
  mrss(request: PageRequest): Promise<Resource>;
  aboutPage(page: string, format: PageFormat): Promise<Resource | undefined>;
  /** To be called once a write has committed. Returns at once. */
  touch(touched: Touched): void;
  rebuild(touched: Touched, beforeEachFile: () => Promise<void>): Promise<void>;
  /** To be called once the tables exist. */
  start(): void;
}

export type AppWithFeeds = App & { feeds: Feeds };

export function createFeeds(app: App): Feeds {
  let feeds = feedsOf(app, true);
  let mayHaveOldRows = true;
  const all = (): Feed[] => feeds;
  const cache = createCache(app);
  const planner = createPlanner(app, all);
  const sitemaps = createSitemaps(app, cache, planner);
  // An mRSS page links to itself. With no `feedsUrl`, the last one asked for is the best guess.
  let lastBase: string | undefined;

  let ordering: Promise<unknown> | undefined;

  async function mrss(request: PageRequest): Promise<Resource> {
    lastBase = request.base;
    await ordering;
    return mrssResource(app, cache, request);
  }

  async function* rangesOf(feed: Feed, touched: Touched): AsyncGenerator<Range> {
    if (touched === 'all') return yield* (await planner.filesOf(feed)).map(({ range }) => range);
    let range: Range | undefined;
    for (const hash of touched.sort((a, b) => a - b)) {
      if (!range || !contains(range, hash)) yield (range = await sitemaps.rangeOf(feed, hash));
    }
  }

  const rebuild: Feeds['rebuild'] = async (touched, beforeEachFile) => {
    const likelyBase = app.settings.feedsUrl ?? lastBase;
    for (const feed of feeds) {
      await beforeEachFile();
      if (likelyBase && hasMrss(app, feed)) await (await mrss({ feed, base: likelyBase })).load();
      if (await (await sitemaps.single(feed))?.load()) continue;
      for await (const range of rangesOf(feed, touched)) {
        await beforeEachFile();
        await (await sitemaps.file(feed, range))?.load();
      }
    }
  };

  const regenerate = createRegenerator(app.background, async (touched, pause) => {
    lookAtCalendar();
    await rebuild(touched, pause);
  });

  function touch(touched: Touched): void {
    planner.forget(touched);
    regenerate(touched);
  }

  const lookAtCalendar = watchCalendar(app, touch);
  function start(): void {
    lookAtCalendar();
    ordering = app.background.start('Ordering mRSS by date', async () => {
      for (const column of ['feed_order', 'modified_order', 'download_order']) {
        await sortByBytes(app.strapi, TABLE, column);
      }
      await sortByBytes(app.strapi, NOTICES_TABLE, 'feed_order');
    }).ended;
  }

  function reload(isMigrated?: true): void {
    mayHaveOldRows &&= !isMigrated;
    feeds = feedsOf(app, mayHaveOldRows);
    planner.forget('all');
  }

  const aboutPage: Feeds['aboutPage'] = (page, format) => pageResource(app, cache, page, format);
  return { all, reload, planner, sitemaps, mrss, aboutPage, touch, rebuild, start };
}
