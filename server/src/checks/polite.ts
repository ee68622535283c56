import { setTimeout } from 'node:timers/promises';

import { LRUCache } from 'lru-cache';
import pLimit, { type Limit } from 'p-limit';

import type { Client, Reply } from '../outbound/client';
import type { Fetched } from './symptom';

const AT_ONCE_PER_HOST = 3;
const RETRIES = 2;
const USUAL_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 60_000;

/** The first `maxBytes` of a URL; undefined when its host has asked us to stay away. */
export type FetchStart = (
  url: string,
  maxBytes: number,
  ranged?: boolean
) => Promise<Fetched | undefined>;

function pauseAskedBy(reply: Reply): number | undefined {
  const asked = reply.header('retry-after');
  const pause = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(pause) ? undefined : pause;
}

/** Keeps to a few requests a host, and after a 429 sends that host nothing for as long as it asks. */
export function politely(client: Client, signal: AbortSignal): FetchStart {
  const hosts = new LRUCache<string, { enqueue: Limit; resumeAt: number }>({
    max: 1000,
    memoMethod: () => ({ enqueue: pLimit(AT_ONCE_PER_HOST), resumeAt: 0 }),
  });

  return (url, maxBytes, ranged) => {
    const host = hosts.memo(new URL(url).host);
    const headers = ranged ? { range: `bytes=0-${maxBytes - 1}` } : undefined;
    return host.enqueue(async () => {
      for (let attempt = 0; attempt <= RETRIES; attempt++) {
        for (let wait; (wait = host.resumeAt - Date.now()) > 0;) {
          if (wait > LONGEST_PAUSE_MS) return undefined;
          await setTimeout(wait, undefined, { signal });
        }
        const reply = await client.get(url, { maxBytes, truncate: true, headers, signal });
        if (reply.status !== 429) return reply;
        const pause = pauseAskedBy(reply) ?? USUAL_PAUSE_MS * 2 ** attempt;
        host.resumeAt = Math.max(host.resumeAt, Date.now() + pause);
      }
      return undefined;
    });
  };
}
