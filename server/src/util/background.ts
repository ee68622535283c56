import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';

import type { Core } from '@strapi/strapi';

import { PLUGIN_ID } from '../shared';

export const describeError = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export interface Background {
  /** Aborts when Strapi shuts down. */
  signal: AbortSignal;
  /** Starts work that nobody waits for. A failure is logged and goes no further. */
  start(what: string, work: () => Promise<unknown>): void;
  /** Rejects at shutdown, or when `cancel` aborts. */
  sleep(ms: number, cancel?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** Call this outside any transaction: all work runs in the async context of this call. */
export function createBackground(strapi: Core.Strapi): Background {
  const outsideTransactions = AsyncLocalStorage.snapshot();
  const shutdown = new AbortController();
  const running = new Set<Promise<unknown>>();
  const { signal } = shutdown;

  return {
    signal,
    start(what, work) {
      if (signal.aborted) return;
      const task = outsideTransactions(async () => work())
        .catch((error) => {
          if (!signal.aborted) {
            strapi.log.error(`[${PLUGIN_ID}] ${what} failed: ${describeError(error)}`);
          }
        })
        .finally(() => running.delete(task));
      running.add(task);
    },
    sleep: (ms, cancel) =>
      setTimeout(ms, undefined, {
        ref: false,
        signal: cancel ? AbortSignal.any([signal, cancel]) : signal,
      }),
    async close() {
      shutdown.abort();
      await Promise.all(running);
    },
  };
}
