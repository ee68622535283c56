import { LRUCache } from 'lru-cache';

/**
 * Who goes first, in the queue and in the cache: the sitemap files that the index names now, then
 * mRSS pages and JSON-LD, then whatever else a request can name.
 */
export const RANKS = ['index', 'page', 'other'] as const;

export type Rank = (typeof RANKS)[number];

// Every file counts for at least this, which bounds their number too.
const SMALLEST_CHARGE = 16 * 1024;

export interface Shelves<Value> {
  get(slot: string): Value | undefined;
  /** Gives what had to go to make room, which may be this very value. */
  set(slot: string, rank: Rank, value: Value, bytes: number): Value[];
}

/** A cache of one size for all ranks, in which nothing pushes out what ranks above it. */
export function createShelves<Value extends object | string>(maxBytes: number): Shelves<Value> {
  const shelves = RANKS.map(
    () => new LRUCache<string, Value>({ maxSize: Number.MAX_SAFE_INTEGER })
  );
  const usedBytes = (): number => shelves.reduce((sum, shelf) => sum + shelf.calculatedSize, 0);
  return {
    get: (slot) => shelves.find((shelf) => shelf.has(slot))?.get(slot),
    set(slot, rank, value, bytes) {
      const gone = shelves
        .flatMap((shelf) => shelf.peek(slot) ?? [])
        .filter((old) => old !== value);
      for (const shelf of shelves) shelf.delete(slot);
      shelves[RANKS.indexOf(rank)].set(slot, value, { size: Math.max(bytes, SMALLEST_CHARGE) });
      for (const shelf of shelves.toReversed()) {
        while (shelf.size && usedBytes() > maxBytes) gone.push(shelf.pop() as Value);
      }
      return gone;
    },
  };
}
