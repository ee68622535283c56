import { LRUCache } from 'lru-cache';
import robotsParser from 'robots-parser';

import type { FetchStart } from './polite';

// Google reads no more of a robots.txt than this.
const MAX_BYTES = 500 * 1024;

export interface Robots {
  /** `crawler` is one such as Googlebot-Image, which obeys its own group if there is one. */
  allows(url: string, crawler: string): boolean;
  sitemaps: string[];
}

/** Undefined when the server would not say; rejects when it could not be reached. */
export type RobotsOf = (url: string) => Promise<Robots | undefined>;

export function createRobots(fetchStart: FetchStart): RobotsOf {
  async function load(origin: string): Promise<Robots | undefined> {
    const location = `${origin}/robots.txt`;
    const reply = await fetchStart(location, MAX_BYTES);
    if (!reply || reply.status >= 500) return undefined;
    // To Google, any other refusal means that there are no rules.
    const text = reply.status === 200 ? reply.body.toString() : '';
    const parsed = robotsParser(location, text);
    const agents = text.toLowerCase().matchAll(/^[ \t]*user-agent[ \t]*:[ \t]*([\w-]+)/gm);
    const named = new Set([...agents].map(([, name]) => name));
    return {
      allows: (url, crawler) =>
        !parsed.isDisallowed(url, named.has(crawler.toLowerCase()) ? crawler : 'Googlebot'),
      sitemaps: parsed.getSitemaps(),
    };
  }

  const known = new LRUCache<string, Promise<Robots | undefined>>({ max: 100, memoMethod: load });
  return (url) => known.memo(new URL(url).origin);
}
