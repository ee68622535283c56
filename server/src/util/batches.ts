import { setImmediate } from 'node:timers/promises';

/** Lets waiting requests run. SQLite answers at once, so awaiting a query does not. */
export const breathe = (): Promise<void> => setImmediate();

/** Breathes after each batch. */
export async function* inBatches<T>(
  items: Iterable<T> | AsyncIterable<T>,
  size: number
): AsyncGenerator<T[]> {
  let batch: T[] = [];
  for await (const item of items) {
    if (batch.length === size) {
      yield batch;
      batch = [];
      await breathe();
    }
    batch.push(item);
  }
  if (batch.length) yield batch;
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    // V8 may put a literal straight in its old heap, where it keeps its items until a full collection.
    else groups.set(key, Array.of(item));
  }
  return groups;
}
