import { LRUCache } from 'lru-cache';
import robotsParser from 'robots-parser';

import { FetchError } from '../outbound/errors';
import type { FetchStart } from './polite';

// Google reads no more of a robots.txt than this.
const MAX_BYTES = 500 * 1024;
const ASK_AGAIN_MS = 5000;

// Google also reads these spellings, and a line that lacks its colon.
const AGENT = /^\s*user[- ]?agent\s*[:\s]\s*(\*|[a-z_-]*)/i;
const RULE = /^\s*(?:(allow)|diss?all?ow|diasllow|disallaw)\s*[:\s](.*)/i;
const SITEMAP = /^\s*site-?map\s*:\s*([^\s#]+)/i;

export interface Robots {
  /** `crawler` is one such as googlebot-image, which obeys its own group if there is one. */
  allows(url: string, crawler: string): boolean;
  sitemaps: string[];
}

/** The parser gets agents and rules alone. It would end a group at any other line, and Google does not. */
function readRobots(location: string, text: string): Robots {
  const agents = new Set<string>();
  const sitemaps: string[] = [];
  let groups = '';
  for (const line of text.split(/[\r\n]+/)) {
    const [agent, rule, sitemap] = [AGENT, RULE, SITEMAP].map((pattern) => pattern.exec(line));
    if (agent) {
      agents.add(agent[1].toLowerCase());
      groups += `user-agent: ${agent[1]}\n`;
    }
    if (rule) groups += `${rule[1] ?? 'disallow'}: ${rule[2]}\n`;
    if (sitemap) sitemaps.push(sitemap[1]);
  }
  // A last group with no rules allows everything, and the parser knows it only by a rule.
  const parsed = robotsParser(location, `${groups}allow:`);
  return {
    allows: (url, crawler) =>
      !parsed.isDisallowed(url, agents.has(crawler) ? crawler : 'googlebot'),
    sitemaps,
  };
}

/** Undefined when the server would not say; rejects when it could not be reached. */
export type RobotsOf = (url: string) => Promise<Robots | undefined>;

export function createRobots(fetchStart: FetchStart): RobotsOf {
  const known = new LRUCache<string, Promise<Robots | undefined>>({
    max: 100,
    memoMethod: loadOrForget,
  });

  async function load(origin: string): Promise<Robots | undefined> {
    const location = `${origin}/robots.txt`;
    const reply = await fetchStart(location, MAX_BYTES);
    if (!reply || reply.status >= 500) return undefined;
    // To Google, any other refusal means that there are no rules.
    return readRobots(location, reply.status < 300 ? reply.body.toString() : '');
  }

  /** Every URL of a host waits for this, so one failure must not decide for them all. */
  async function loadOrForget(origin: string): Promise<Robots | undefined> {
    let robots: Robots | undefined;
    try {
      robots = await load(origin).catch((error) => {
        if (error instanceof FetchError) return undefined;
        throw error;
      });
      return (robots ??= await load(origin));
    } finally {
      if (!robots) setTimeout(() => known.delete(origin), ASK_AGAIN_MS).unref();
    }
  }

  return (url) => known.memo(new URL(url).origin);
}
