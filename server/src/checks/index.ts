import type { AppWithFeeds } from '../feeds';
import { MAIN_FEED, sitemapPath } from '../feeds/feed';
import { toPages, wholePagesIn, type Listed } from '../feeds/pages';
import { WHOLE } from '../feeds/ranges';
import { addFindings, clearFindings } from '../jobs/findings';
import type { Progress } from '../jobs/jobs';
import type { AppWithClient } from '../outbound/client';
import { countListed } from '../reports/overview';
import { checkVideo, type CheckCounts, type CheckFinding, type Unchecked } from '../shared';
import { inBatches } from '../util/batches';
import { createChecker } from './checker';

type Checking = AppWithFeeds & AppWithClient;

const VIDEOS_AT_ONCE = 20;

const checkerFor = (
  { client, feeds }: Checking,
  base: string,
  signal: AbortSignal
): ReturnType<typeof createChecker> =>
  createChecker(
    client,
    feeds.all.map((feed) => base + sitemapPath(feed)),
    signal
  );

export const checkOne = (app: Checking, base: string, values: Unchecked): Promise<CheckFinding[]> =>
  checkerFor(app, base, app.background.signal)(checkVideo(values, app.settings.bases).video);

async function* listedVideos({ strapi, settings }: Checking): AsyncGenerator<Listed> {
  for await (const rows of wholePagesIn(strapi, MAIN_FEED, WHOLE, 250)) {
    yield* toPages(rows, MAIN_FEED, settings.bases).pages.flat();
  }
}

const resultOf = (findings: CheckFinding[]): keyof CheckCounts =>
  findings.some(({ code }) => code !== 'unchecked')
    ? 'failed'
    : findings.length
      ? 'unchecked'
      : 'passed';

export async function checkAll(
  app: Checking,
  base: string,
  { signal, report }: Progress<CheckCounts>
): Promise<CheckCounts> {
  const check = checkerFor(app, base, signal);
  const total = await countListed(app);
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
    await addFindings(
      app.strapi,
      'check',
      checked.filter(({ data }) => data.findings.length)
    );
    report(counts.passed + counts.failed + counts.unchecked, total, counts);
  }
  return counts;
}
