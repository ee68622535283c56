import type { AppWithFeeds } from '../feeds';
import { hasMrss, MAIN_FEED, mrssPath, sitemapPath } from '../feeds/feed';
import { validIn } from '../feeds/pages';
import { listed, newestRows } from '../feeds/queries';
import { contains } from '../feeds/ranges';
import { isServed } from '../feeds/sitemaps';
import { readSettings } from '../settings';
import { hostOf, type Group, type Overview } from '../shared';

import { countFound } from './search';

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

async function recentHosts({ strapi, settings }: AppWithFeeds): Promise<string[]> {
  const rows = await newestRows(strapi, MAIN_FEED, { limit: 200 });
  return [
    ...new Set(validIn(rows, MAIN_FEED, settings.bases).map(({ video }) => hostOf(video.loc))),
  ];
}

/** The page hash of each video that a build has left out, though it breaks no rule. */
const surplusPages = ({
  strapi,
}: AppWithFeeds): Promise<{ page_hash: number; videos: unknown }[]> =>
  listed(strapi, MAIN_FEED)
    .whereIn('left_out', ['duplicate', 'pageFull'])
    .select('page_hash')
    .count({ videos: '*' })
    .groupBy('page_hash');

/** The counts are of the videos in `scope`. */
export async function overviewOf(
  app: AppWithFeeds,
  base: string,
  { scope, unmade }: { scope?: object; unmade: number }
): Promise<Overview> {
  const { strapi, settings, feeds } = app;
  const count = (group: Group): Promise<number> => countFound(app, { group, scope });
  const surplus = await surplusPages(app);
  const planned = await feeds.planner.filesOf(MAIN_FEED);
  const files = planned
    .filter(isServed)
    .map(({ range, videos, invalid, bytes, lastPublished }) => ({
      url: base + sitemapPath(MAIN_FEED, range),
      videos:
        videos -
        invalid -
        sum(surplus.map((page) => (contains(range, page.page_hash) ? Number(page.videos) : 0))),
      bytes,
      lastPublished,
    }));
  const asOneFile = (): Overview['files'][number] => ({
    url: base + sitemapPath(MAIN_FEED),
    videos: sum(files.map(({ videos }) => videos)),
    bytes: sum(files.map(({ bytes }) => bytes)),
    lastPublished: Math.max(...files.map(({ lastPublished }) => lastPublished)),
  });

  return {
    counts: {
      listed: await count('listed'),
      scheduled: await count('scheduled'),
      expiring: await count('expiring'),
      expired: await count('expired'),
      leftOut: (await count('leftOut')) + unmade,
    },
    unmade,
    mediaUrl: readSettings(strapi).bases.mediaUrl ? undefined : settings.bases.mediaUrl,
    feeds: feeds.all().map((feed) => ({
      name: feed.name,
      sitemap: base + sitemapPath(feed),
      mrss: hasMrss(app, feed) ? base + mrssPath(feed) : undefined,
    })),
    files: files.length && (await feeds.sitemaps.single(MAIN_FEED)) ? [asOneFile()] : files,
    otherHosts: (await recentHosts(app)).filter((host) => host !== hostOf(base)),
    hasSources: settings.sources.length > 0,
  };
}
