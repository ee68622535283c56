import { isDeepStrictEqual } from 'node:util';

import { PAGE_HASH_BITS } from '../catalogue/derive';
import type { AppWithFeeds } from '../feeds';
import { MAIN_FEED, sitemapPath } from '../feeds/feed';
import { toPages, wholePartsIn, type Listed } from '../feeds/pages';
import { WHOLE } from '../feeds/ranges';
import type { Progress } from '../jobs/jobs';
import { readState, writeState } from '../jobs/state';
import type { AppWithClient } from '../outbound/client';
import { findVersions } from '../reports/listing';
import { countFound } from '../reports/search';
import { checkVideo, linksOf } from '../shared';
import type { CheckCounts, CheckFinding, Unchecked, Video, VideoRef } from '../shared';
import { inBatches } from '../util/batches';
import { createChecker, type Checker } from './checker';
import { prune, record, type Checked } from './record';
import { isReal } from './symptom';

export type Checking = AppWithFeeds & AppWithClient;

const VIDEOS_AT_ONCE = 20;
const LAST_BASE = 'check-base';

/** With no `feedsUrl`, only a request knows where the feeds are. A check that has none takes the last one's. */
async function checkerFor(
  app: Checking,
  signal: AbortSignal,
  ofRequest?: string
): Promise<Checker> {
  const last = await readState<string>(app.strapi, LAST_BASE);
  if (ofRequest && ofRequest !== last) await writeState(app.strapi, LAST_BASE, ofRequest);
  const base = app.settings.feedsUrl ?? ofRequest ?? last;
  return createChecker(
    app,
    base ? app.feeds.all().map((feed) => base + sitemapPath(feed)) : [],
    signal
  );
}

const urlsOf = (video: Partial<Video>): string[] => linksOf(video).map(({ url }) => url);

/** With `ref`, what is found is kept for that video. */
export async function checkOne(
  app: Checking,
  base: string,
  values: Unchecked,
  ref?: VideoRef
): Promise<CheckFinding[]> {
  const { video } = checkVideo(values, app.settings.bases);
  const findings = await (await checkerFor(app, app.background.signal, base))(video);
  if (!ref) return findings;
  const [{ live, draft }] = await findVersions(app, [ref]);
  const stored = checkVideo(live ?? draft ?? {}, app.settings.bases).video;
  const isEdited = !isDeepStrictEqual(video, stored);
  await record(app, [{ ref, urls: urlsOf(video), findings, isEdited }]);
  return findings;
}

async function* listedVideos({ strapi, settings }: Checking): AsyncGenerator<Listed> {
  const pages = wholePartsIn(strapi, MAIN_FEED, WHOLE, { step: 250, bits: PAGE_HASH_BITS });
  for await (const [, rows] of pages) {
    yield* toPages(rows, MAIN_FEED, settings.bases).pages.flat();
  }
}

function resultOf(findings: CheckFinding[]): keyof CheckCounts {
  if (!findings.length) return 'passed';
  return findings.some(isReal) ? 'failed' : 'unchecked';
}

export interface CheckOptions {
  base?: string;
  /** Hears of each few videos, and of those among them that have a new fault. */
  onChecked?(all: Checked[], worse: Checked[]): void;
}

export async function checkAll(
  app: Checking,
  { signal, report }: Progress<CheckCounts>,
  { base, onChecked }: CheckOptions
): Promise<CheckCounts> {
  const check = await checkerFor(app, signal, base);
  const total = await countFound(app, { group: 'listed' });
  const counts = { passed: 0, failed: 0, unchecked: 0 };

  for await (const batch of inBatches(listedVideos(app), VIDEOS_AT_ONCE)) {
    signal.throwIfAborted();
    const checked = await Promise.all(
      batch.map(async ({ row: { documentId, locale }, video }) => ({
        ref: { documentId, locale },
        urls: urlsOf(video),
        findings: await check(video),
      }))
    );
    for (const { findings } of checked) counts[resultOf(findings)]++;
    const worse = await app.background.retry('Saving findings', () => record(app, checked));
    onChecked?.(checked, worse);
    report(counts.passed + counts.failed + counts.unchecked, total, counts);
  }
  await prune(app);
  return counts;
}
