import pLimit from 'p-limit';

import type { App } from '../settings';
import { PLUGIN_ID } from '../shared';
import type { Body, Resource } from './body';
import type { Rank } from './shelves';
import { createStore } from './store';

export class TooBusy extends Error {}

interface Recipe {
  slot: string;
  key: string;
  /** Asked only when the file must be built. */
  rank(): Promise<Rank>;
  /** Is given what the slot held before, some of which may still be true. */
  build(outdated?: Body): Promise<Body>;
}

export type Cache = (recipe: Recipe) => Resource;

export function createCache(app: App): Cache {
  const store = createStore(app);
  const building = new Map<string, Promise<Body>>();
  // Each rank has its own queue, so that no flood of a lower one holds it up.
  const lanes = {
    index: { enqueue: pLimit(2), mostWaiting: Infinity },
    page: { enqueue: pLimit(2), mostWaiting: 1024 },
    other: { enqueue: pLimit(1), mostWaiting: 32 },
  };

  function start({ slot, key, build }: Recipe, rank: Rank, outdated?: Body): Promise<Body> {
    const { enqueue, mostWaiting } = lanes[rank];
    if (enqueue.pendingCount >= mostWaiting) throw new TooBusy();
    const started = enqueue(async () => {
      app.background.signal.throwIfAborted();
      const body = await build(outdated);
      store.set(slot, rank, body);
      app.strapi.log.debug(`[${PLUGIN_ID}] Built ${slot}`);
      return body;
    }).finally(() => building.delete(key));
    building.set(key, started);
    return started;
  }

  async function obtain(recipe: Recipe): Promise<Body> {
    const stored = await store.get(recipe.slot);
    if (stored?.key === recipe.key) return stored;
    const rank = await recipe.rank();
    // A build under way may have read its rows before this request began. Its key then differs.
    const running = building.get(recipe.key);
    const shared = running && (await running);
    return shared?.key === recipe.key ? shared : start(recipe, rank, stored);
  }

  return (recipe) => ({
    key: recipe.key,
    async load() {
      const body = await obtain(recipe);
      return body.gzipped.length ? body : undefined;
    },
  });
}
