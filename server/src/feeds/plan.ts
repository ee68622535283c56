import { LRUCache } from 'lru-cache';

import { PAGE_HASH_BITS } from '../catalogue/derive';
import type { Touched } from '../catalogue/lifecycles';
import type { App } from '../settings';
import { yieldToRequests } from '../util/batches';
import type { Feed } from './feed';
import { bucketsIn, changesIn, type Bucket, type Change } from './queries';
import { boundsOf, contains, halvesOf, isWithin, rangeAround, TARGET, WHOLE } from './ranges';
import type { Range } from './ranges';

export interface PlannedFile extends Bucket {
  range: Range;
  lastChanged: number;
}

/** What is known of a range: its videos, and what has happened to others in it. */
interface Count {
  buckets: Bucket[];
  changes: Change[];
}

// The catalogue is counted in 64 slices, so that no query is long and an edit recounts only one.
const STEP_BITS = 6;
export const SLICES = Array.from({ length: 2 ** STEP_BITS }, (_, prefix) => ({
  bits: STEP_BITS,
  prefix,
}));
// How late an index may see another instance's writes. The promise is 60 seconds.
const SLICE_LIFE_MS = 45_000;

const merge = (a: Bucket, b: Bucket): Bucket => ({
  videos: a.videos + b.videos,
  bytes: a.bytes + b.bytes,
  invalid: a.invalid + b.invalid,
  firstHash: Math.min(a.firstHash, b.firstHash),
  lastHash: Math.max(a.lastHash, b.lastHash),
  lastPublished: Math.max(a.lastPublished, b.lastPublished),
  lastListed: Math.max(a.lastListed, b.lastListed),
});

function partOf({ buckets, changes }: Count, range: Range): Count {
  const [first, last] = boundsOf(range);
  const overlaps = ({ firstHash, lastHash }: Bucket | Change): boolean =>
    firstHash <= last && lastHash >= first;
  return { buckets: buckets.filter(overlaps), changes: changes.filter(overlaps) };
}

/** Halves a range until each part is light enough, or is a single page. */
function split(range: Range, count: Count): PlannedFile[] {
  const { buckets } = count;
  if (!buckets.length) return [];
  const total = buckets.reduce(merge);
  function asFile(own: Range): PlannedFile[] {
    const lastChanged = Math.max(
      total.lastListed,
      ...partOf(count, own).changes.map(({ at }) => at)
    );
    return [{ ...total, range: own, lastChanged }];
  }
  if (range.bits && isWithin(total, TARGET)) return asFile(range);
  if (buckets.length === 1 && total.firstHash === total.lastHash) {
    return asFile(rangeAround(total.firstHash, PAGE_HASH_BITS));
  }
  return halvesOf(range).flatMap((half) => split(half, partOf(count, half)));
}

const joined = (counts: Count[]): Count => ({
  buckets: counts.flatMap(({ buckets }) => buckets),
  changes: counts.flatMap(({ changes }) => changes),
});

export interface Planner {
  /** Every non-empty range, in order; some may hold only rows that are left out. */
  filesOf(feed: Feed): Promise<PlannedFile[]>;
  forget(touched: Touched): void;
}

export function createPlanner(app: App, feeds: () => Feed[]): Planner {
  const slices = new LRUCache<string, Promise<Count>>({
    max: 1000 * SLICES.length,
    ttl: SLICE_LIFE_MS,
    ttlResolution: 0,
  });
  const nameOfSlice = (feed: Feed, slice: Range): string => `${feed.name}/${slice.prefix}`;

  /** Buckets that are each light enough, or a single page. */
  async function count(feed: Feed, range: Range): Promise<Count> {
    await yieldToRequests();
    const bits = range.bits + STEP_BITS;
    const all = await bucketsIn(app, feed, range, bits);
    const buckets = all.filter((one) => isWithin(one, TARGET) || one.firstHash === one.lastHash);
    const heavy = all
      .filter((one) => !buckets.includes(one))
      .map((one) => rangeAround(one.firstHash, bits));
    const changes = (await changesIn(app.strapi, feed, range, bits)).filter(
      ({ firstHash }) => !heavy.some((part) => contains(part, firstHash))
    );
    const counts = [{ buckets, changes }];
    for (const part of heavy) counts.push(await count(feed, part));
    return joined(counts);
  }

  function countOf(feed: Feed, slice: Range): Promise<Count> {
    const key = nameOfSlice(feed, slice);
    const known = slices.get(key);
    if (known) return known;
    const counting = count(feed, slice);
    slices.set(key, counting);
    counting.catch(() => slices.delete(key));
    return counting;
  }

  return {
    async filesOf(feed) {
      const counts: Count[] = [];
      for (const slice of SLICES) counts.push(await countOf(feed, slice));
      return split(WHOLE, joined(counts));
    },
    forget(touched) {
      if (touched === 'all') return slices.clear();
      for (const hash of touched) {
        for (const feed of feeds()) slices.delete(nameOfSlice(feed, rangeAround(hash, STEP_BITS)));
      }
    },
  };
}
