import type { Core } from '@strapi/strapi';
import { LRUCache } from 'lru-cache';

import { PAGE_HASH_BITS } from '../catalogue/derive';
import type { Touched } from '../catalogue/lifecycles';
import { yieldToRequests } from '../util/batches';
import type { Feed } from './feed';
import { bucketsIn, type Bucket } from './queries';
import { contains, halvesOf, isWithin, rangeAround, TARGET, WHOLE, type Range } from './ranges';

export interface PlannedFile extends Bucket {
  range: Range;
}

// The catalogue is counted in 64 slices, so that no query is long and an edit recounts only one.
const STEP_BITS = 6;
const SLICES = Array.from({ length: 2 ** STEP_BITS }, (_, prefix) => ({ bits: STEP_BITS, prefix }));
// How late an index may see another instance's writes. The promise is 60 seconds.
const SLICE_LIFE_MS = 45_000;

const merge = (a: Bucket, b: Bucket): Bucket => ({
  videos: a.videos + b.videos,
  bytes: a.bytes + b.bytes,
  invalid: a.invalid + b.invalid,
  firstHash: Math.min(a.firstHash, b.firstHash),
  lastHash: Math.max(a.lastHash, b.lastHash),
  lastPublished: Math.max(a.lastPublished, b.lastPublished),
});

/** Halves a range until each part is light enough, or is a single page. */
function split(range: Range, buckets: Bucket[]): PlannedFile[] {
  if (!buckets.length) return [];
  const total = buckets.reduce(merge);
  if (range.bits && isWithin(total, TARGET)) return [{ ...total, range }];
  if (buckets.length === 1 && total.firstHash === total.lastHash) {
    return [{ ...total, range: rangeAround(total.firstHash, PAGE_HASH_BITS) }];
  }
  const within = (half: Range): Bucket[] =>
    buckets.filter(({ firstHash }) => contains(half, firstHash));
  return halvesOf(range).flatMap((half) => split(half, within(half)));
}

export interface Planner {
  /** Every non-empty range, in order; some may hold only rows that are left out. */
  filesOf(feed: Feed): Promise<PlannedFile[]>;
  forget(touched: Touched): void;
}

export function createPlanner(strapi: Core.Strapi, feeds: Feed[]): Planner {
  const slices = new LRUCache<string, Promise<Bucket[]>>({
    max: feeds.length * SLICES.length,
    ttl: SLICE_LIFE_MS,
    ttlResolution: 0,
  });
  const nameOfSlice = (feed: Feed, slice: Range): string => `${feed.name}/${slice.prefix}`;

  /** Buckets that are each light enough, or a single page. */
  async function count(feed: Feed, range: Range): Promise<Bucket[]> {
    await yieldToRequests();
    const bits = range.bits + STEP_BITS;
    const buckets: Bucket[] = [];
    for (const bucket of await bucketsIn(strapi, feed, range, bits)) {
      if (isWithin(bucket, TARGET) || bucket.firstHash === bucket.lastHash) buckets.push(bucket);
      else buckets.push(...(await count(feed, rangeAround(bucket.firstHash, bits))));
    }
    return buckets;
  }

  function bucketsOf(feed: Feed, slice: Range): Promise<Bucket[]> {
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
      const buckets: Bucket[] = [];
      for (const slice of SLICES) buckets.push(...(await bucketsOf(feed, slice)));
      return split(WHOLE, buckets);
    },
    forget(touched) {
      if (touched === 'all') return slices.clear();
      for (const hash of touched) {
        for (const feed of feeds) slices.delete(nameOfSlice(feed, rangeAround(hash, STEP_BITS)));
      }
    },
  };
}
