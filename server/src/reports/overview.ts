import type { AppWithFeeds } from '../feeds';
import { MAIN_FEED, mrssPath, sitemapPath } from '../feeds/feed';
import { validIn } from '../feeds/pages';
import { newestRows } from '../feeds/queries';
import { isServed } from '../feeds/sitemaps';
import { countFindings } from '../jobs/findings';
import { readSettings } from '../settings';
import { hostOf, type Overview } from '../shared';

import { countGroup } from './groups';

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

async function recentHosts({ strapi, settings }: AppWithFeeds): Promise<string[]> {
  const rows = await newestRows(strapi, MAIN_FEED, { limit: 200 });
  return [
    ...new Set(validIn(rows, MAIN_FEED, settings.bases).map(({ video }) => hostOf(video.loc))),
  ];
}

export async function countListed(app: AppWithFeeds): Promise<number> {
  const files = await app.feeds.planner.filesOf(MAIN_FEED);
  const leftOut = await countGroup(app, 'leftOut');
  return Math.max(sum(files.map(({ videos }) => videos)) - leftOut, 0);
}

export async function overviewOf(app: AppWithFeeds, base: string): Promise<Overview> {
  const { strapi, settings, feeds } = app;
  const unmade = await countFindings(strapi, 'sync');
  const planned = await feeds.planner.filesOf(MAIN_FEED);
  const files = planned
    .filter(isServed)
    .map(({ range, videos, invalid, bytes, lastPublished }) => ({
      url: base + sitemapPath(MAIN_FEED, range),
      videos: videos - invalid,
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
      listed: await countListed(app),
      scheduled: await countGroup(app, 'scheduled'),
      expiring: await countGroup(app, 'expiring'),
      expired: await countGroup(app, 'expired'),
      leftOut: (await countGroup(app, 'leftOut')) + unmade,
    },
    unmade,
    mediaUrl: readSettings(strapi).bases.mediaUrl ? undefined : settings.bases.mediaUrl,
    feeds: feeds.all().map((feed) => ({
      name: feed.name,
      sitemap: base + sitemapPath(feed),
      mrss: base + mrssPath(feed),
    })),
    files: files.length && (await feeds.sitemaps.single(MAIN_FEED)) ? [asOneFile()] : files,
    otherHosts: (await recentHosts(app)).filter((host) => host !== hostOf(base)),
    hasSources: settings.sources.length > 0,
  };
}
