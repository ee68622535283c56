import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';

import type { Core } from '@strapi/strapi';
import { errors } from '@strapi/utils';

import { PLUGIN_ID, shorten } from '../shared';

/** Knex puts the whole statement, with its values, before what the database said. */
export function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const isSql = /^(?:select|insert|update|delete) [^]* - /.test(message);
  return shorten(isSql ? message.slice(message.lastIndexOf(' - ') + 3) : message, 4000);
}

/** Strapi's command line loads the plugin too, and must start nothing halfway through a transfer. */
export const isServing = (strapi: Core.Strapi): boolean => strapi.server.httpServer.listening;

/** Work that is late goes on, but nobody waits for it. */
export function withinTime<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = globalThis.setTimeout(() => reject(new Error('It was not ready in time.')), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

const RETRY_PAUSES_MS = [250, 1000, 4000];

export interface Background {
  /** Aborts when Strapi shuts down. */
  signal: AbortSignal;
  /** Starts work outside any transaction. A failure is logged and goes no further. */
  start(what: string, work: () => Promise<unknown>): { ended?: Promise<unknown> };
  /** The same, for work that goes on until shutdown. */
  keepRunning: Background['start'];
  /** Resolves when nothing is left of what `start` began. */
  settled(): Promise<void>;
  /** For database work that is safe to repeat, so that a lost connection or a deadlock ends nothing. */
  retry<Result>(what: string, work: () => Promise<Result>): Promise<Result>;
  /** Rejects at shutdown, or when `cancel` aborts. */
  sleep(ms: number, cancel?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** Call this outside any transaction: all work runs in the async context of this call. */
export function createBackground(strapi: Core.Strapi): Background {
  const outsideTransactions = AsyncLocalStorage.snapshot();
  const shutdown = new AbortController();
  const running = new Set<Promise<unknown>>();
  const endless = new Set<Promise<unknown>>();
  const { signal } = shutdown;

  function launch(
    tasks: Set<Promise<unknown>>,
    what: string,
    work: () => Promise<unknown>
  ): Promise<unknown> | undefined {
    if (signal.aborted) return undefined;
    const task = outsideTransactions(async () => work())
      .catch((error) => {
        if (!signal.aborted) {
          strapi.log.error(`[${PLUGIN_ID}] ${what} failed: ${describeError(error)}`);
        }
      })
      .finally(() => tasks.delete(task));
    tasks.add(task);
    return task;
  }

  return {
    signal,
    start: (what, work) => ({ ended: launch(running, what, work) }),
    keepRunning: (what, work) => ({ ended: launch(endless, what, work) }),
    async settled() {
      while (running.size) await Promise.all(running);
    },
    async retry(what, work) {
      for (const pause of strapi.db.inTransaction() ? [] : RETRY_PAUSES_MS) {
        try {
          return await work();
        } catch (error) {
          if (error instanceof errors.ApplicationError || signal.aborted) throw error;
          strapi.log.warn(
            `[${PLUGIN_ID}] ${what} failed, and is tried again: ${describeError(error)}`
          );
          await setTimeout(pause, undefined, { signal });
        }
      }
      return work();
    },
    sleep: (ms, cancel) =>
      setTimeout(ms, undefined, {
        ref: false,
        signal: cancel ? AbortSignal.any([signal, cancel]) : signal,
      }),
    async close() {
      shutdown.abort();
      // Work on a silent connection would never end.
      await Promise.race([
        Promise.all([...running, ...endless]),
        setTimeout(30_000, undefined, { ref: false }),
      ]);
    },
  };
}
