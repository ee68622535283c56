import { setImmediate } from 'node:timers/promises';

/** Lets waiting requests run. SQLite answers at once, so awaiting a query does not. */
export const yieldToRequests = (): Promise<void> => setImmediate();

/** Lets waiting requests run between the batches. */
export async function* inBatches<T>(
  items: Iterable<T> | AsyncIterable<T>,
  size: number
): AsyncGenerator<T[]> {
  let batch: T[] = [];
  for await (const item of items) {
    if (batch.length === size) {
      yield batch;
      batch = [];
      await yieldToRequests();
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
    else groups.set(key, [item]);
  }
  return groups;
}
