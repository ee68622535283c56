import pLimit from 'p-limit';

import type { App } from '../settings';
import { PLUGIN_ID } from '../shared';
import type { Body, Resource } from './body';
import { createStore } from './store';

export class TooBusy extends Error {}

interface Recipe {
  slot: string;
  key: string;
  /** Far larger than any file of today's index. Such builds queue apart and hold up no others. */
  heavy?: boolean;
  build(): Promise<Body>;
}

export type Cache = (recipe: Recipe) => Resource;

export function createCache(app: App): Cache {
  const store = createStore(app);
  const building = new Map<string, Promise<Body>>();
  const ordinaryLane = { enqueue: pLimit(2), mostWaiting: 256 };
  const heavyLane = { enqueue: pLimit(1), mostWaiting: 32 };

  function start({ slot, key, heavy, build }: Recipe): Promise<Body> {
    const { enqueue, mostWaiting } = heavy ? heavyLane : ordinaryLane;
    if (enqueue.pendingCount >= mostWaiting) throw new TooBusy();
    const started = enqueue(async () => {
      app.background.signal.throwIfAborted();
      const body = await build();
      store.set(slot, body);
      app.strapi.log.debug(`[${PLUGIN_ID}] Built ${slot}`);
      return body;
    }).finally(() => building.delete(key));
    building.set(key, started);
    return started;
  }

  async function obtain(recipe: Recipe): Promise<Body> {
    const stored = await store.get(recipe.slot, recipe.key);
    if (stored) return stored;
    // A build under way may have read its rows before this request began. Its key then differs.
    const running = building.get(recipe.key);
    const shared = running && (await running);
    return shared?.key === recipe.key ? shared : start(recipe);
  }

  return (recipe) => ({
    key: recipe.key,
    async load() {
      const body = await obtain(recipe);
      return body.gzipped.length ? body : undefined;
    },
  });
}
