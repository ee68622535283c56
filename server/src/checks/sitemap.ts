import { LRUCache } from 'lru-cache';

import { FetchError } from '../outbound/errors';
import { hostOf, parseUrl } from '../shared';
import type { FetchStart } from './polite';
import type { RobotsOf } from './robots';
import { unchecked, type Symptom } from './symptom';

const MAX_BYTES = 16 * 1024;

/** Gives a function that says whether the sitemaps may speak for a page. Those of another host may only when robots.txt names one. */
export function checkSitemaps(
  sitemapUrls: string[],
  fetchStart: FetchStart,
  robotsOf: RobotsOf
): (page: string) => Promise<Symptom[]> {
  async function symptomsAt(origin: string): Promise<Symptom[]> {
    const host = hostOf(origin);
    if (!sitemapUrls.length || host === hostOf(sitemapUrls[0])) return [];
    // The page's own finding says when robots.txt cannot be read.
    const named = (await robotsOf(origin).catch(() => undefined))?.sitemaps;
    if (!named || named.some((url) => sitemapUrls.includes(url))) return [];

    // The site may serve the feeds itself, through a proxy rule.
    const paths = sitemapUrls.map((url) => origin + url.slice(url.lastIndexOf('/')));
    const proxied = named.find((url) => paths.includes(url));
    const notNamed: Symptom[] = [
      { code: 'sitemapNotNamed', values: { host, sitemap: sitemapUrls[0] } },
    ];
    if (!proxied) return notNamed;
    const reply = await fetchStart(proxied, MAX_BYTES);
    if (!reply) return unchecked('rateLimited');
    if (reply.status >= 500) return unchecked('status', reply.status);
    const [, root, first = ''] =
      /<(urlset|sitemapindex)\b(?:[^]*?<loc>([^<]*))?/.exec(reply.body.toString()) ?? [];
    if (reply.status !== 200 || !root) return notNamed;
    const filesHost = root === 'sitemapindex' && parseUrl(first)?.hostname;
    return filesHost && filesHost !== hostOf(reply.url)
      ? [{ code: 'indexElsewhere', values: { origin, host: filesHost } }]
      : [];
  }

  // Not for a whole run, so that a failure is tried again.
  const known = new LRUCache<string, Promise<Symptom[]>>({
    max: 100,
    ttl: 60_000,
    memoMethod: (origin) =>
      symptomsAt(origin).catch((error) => {
        if (error instanceof FetchError) return unchecked(error.failure);
        throw error;
      }),
  });
  return (page) => known.memo(new URL(page).origin);
}
