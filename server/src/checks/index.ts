import { MAIN_FEED, sitemapPath } from '../feeds/feed';
import { toPages, wholePagesIn, type Entry } from '../feeds/pages';
import { WHOLE } from '../feeds/ranges';
import { addFindings, clearFindings } from '../jobs/findings';
import type { Progress } from '../jobs/jobs';
import { countListed } from '../reports/overview';
import type { Runtime } from '../runtime';
import type { CheckCounts, CheckFinding } from '../shared/api';
import { checkVideo } from '../shared/rules/check';
import type { Unchecked } from '../shared/video/types';
import { inBatches } from '../util/batches';
import { createChecker } from './checker';

const VIDEOS_AT_ONCE = 20;

const checkerFor = (
  { client, feeds }: Runtime,
  base: string,
  signal: AbortSignal
): ReturnType<typeof createChecker> =>
  createChecker(
    client,
    feeds.all.map((feed) => base + sitemapPath(feed)),
    signal
  );

export const checkOne = (
  runtime: Runtime,
  base: string,
  values: Unchecked
): Promise<CheckFinding[]> =>
  checkerFor(
    runtime,
    base,
    runtime.background.signal
  )(checkVideo(values, runtime.settings.bases).video);

async function* listedVideos({ strapi, settings }: Runtime): AsyncGenerator<Entry> {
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
  runtime: Runtime,
  base: string,
  { signal, report }: Progress<CheckCounts>
): Promise<CheckCounts> {
  const check = checkerFor(runtime, base, signal);
  const total = await countListed(runtime);
  const counts = { passed: 0, failed: 0, unchecked: 0 };
  await clearFindings(runtime.strapi, 'check');

  for await (const batch of inBatches(listedVideos(runtime), VIDEOS_AT_ONCE)) {
    signal.throwIfAborted();
    const checked = await Promise.all(
      batch.map(async ({ row: { documentId, locale }, video }) => ({
        data: { documentId, locale, title: video.title, findings: await check(video) },
      }))
    );
    for (const { data } of checked) counts[resultOf(data.findings)]++;
    await addFindings(
      runtime.strapi,
      'check',
      checked.filter(({ data }) => data.findings.length)
    );
    report(counts.passed + counts.failed + counts.unchecked, total, counts);
  }
  return counts;
}
