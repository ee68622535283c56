import type { AppWithFeeds } from '../feeds';
import { MAIN_FEED, sitemapPath } from '../feeds/feed';
import { toPages, wholePagesIn, type Listed } from '../feeds/pages';
import { WHOLE } from '../feeds/ranges';
import { addFindings, clearFindings } from '../jobs/findings';
import type { Progress } from '../jobs/jobs';
import type { AppWithClient } from '../outbound/client';
import { countFound } from '../reports/search';
import { checkVideo, type CheckCounts, type CheckFinding, type Unchecked } from '../shared';
import { inBatches } from '../util/batches';
import { createChecker, type Checker } from './checker';

type Checking = AppWithFeeds & AppWithClient;

const VIDEOS_AT_ONCE = 20;

function checkerFor(app: Checking, base: string, signal = app.background.signal): Checker {
  const sitemapUrls = app.feeds.all().map((feed) => base + sitemapPath(feed));
  return createChecker(app.client, sitemapUrls, signal);
}

export const checkOne = (app: Checking, base: string, values: Unchecked): Promise<CheckFinding[]> =>
  checkerFor(app, base)(checkVideo(values, app.settings.bases).video);

async function* listedVideos({ strapi, settings }: Checking): AsyncGenerator<Listed> {
  for await (const rows of wholePagesIn(strapi, MAIN_FEED, WHOLE, 250)) {
    yield* toPages(rows, MAIN_FEED, settings.bases).pages.flat();
  }
}

function resultOf(findings: CheckFinding[]): keyof CheckCounts {
  if (!findings.length) return 'passed';
  return findings.some(({ code }) => code !== 'unchecked') ? 'failed' : 'unchecked';
}

export async function checkAll(
  app: Checking,
  base: string,
  { signal, report }: Progress<CheckCounts>
): Promise<CheckCounts> {
  const check = checkerFor(app, base, signal);
  const total = await countFound(app, { group: 'listed' });
  const counts = { passed: 0, failed: 0, unchecked: 0 };
  await clearFindings(app.strapi, 'check');

  for await (const batch of inBatches(listedVideos(app), VIDEOS_AT_ONCE)) {
    signal.throwIfAborted();
    const checked = await Promise.all(
      batch.map(async ({ row: { documentId, locale }, video }) => ({
        data: { documentId, locale, title: video.title, findings: await check(video) },
      }))
    );
    for (const { data } of checked) counts[resultOf(data.findings)]++;
    const faulty = checked.filter(({ data }) => data.findings.length);
    await addFindings(app.strapi, 'check', faulty);
    report(counts.passed + counts.failed + counts.unchecked, total, counts);
  }
  return counts;
}
