import { setMaxListeners } from 'node:events';

import { LRUCache } from 'lru-cache';

import { FetchError, type Client } from '../outbound/client';
import type { CheckFinding, UncheckedReason } from '../shared/api';
import type { Video } from '../shared/video/types';
import { hostOf, withoutFragment } from '../shared/video/urls';
import { IMAGE_BYTES, inspectFile, inspectPage, inspectThumbnail } from './inspect';
import type { Fault, Inspect } from './inspect';
import { politely } from './polite';
import { createRobots } from './robots';

interface Target {
  crawler: string;
  maxBytes: number;
  ranged?: boolean;
  inspect: Inspect;
}

const TARGETS = {
  loc: { crawler: 'Googlebot', maxBytes: 256 * 1024, inspect: inspectPage },
  thumbnailLoc: { crawler: 'Googlebot-Image', maxBytes: IMAGE_BYTES, inspect: inspectThumbnail },
  contentLoc: { crawler: 'Googlebot-Video', maxBytes: 1024, ranged: true, inspect: inspectFile },
  playerLoc: { crawler: 'Googlebot', maxBytes: 1024, inspect: () => [] },
} satisfies Record<string, Target>;

const LOGIN_PAGE = /(?:^|[/._-])(?:log-?[io]n|sign[-_]?in|sso|o?auth2?)(?:$|[/._?-])/i;

const unchecked = (reason: UncheckedReason, status = 0): Fault[] => [
  { code: 'unchecked', reason, values: { status } },
];

/** Checks videos for the length of one run, and fetches what they share only once. */
export function createChecker(
  client: Client,
  sitemapUrls: string[],
  cancel: AbortSignal
): (video: Partial<Video>) => Promise<CheckFinding[]> {
  const signal = AbortSignal.any([cancel]);
  // Every request in flight listens.
  setMaxListeners(0, signal);
  const fetchStart = politely(client, signal);
  const robotsOf = createRobots(fetchStart);
  const recent = new LRUCache<string, Promise<Fault[]>>({ max: 2000 });

  async function robotsFaults(url: string, { crawler }: Target): Promise<Fault[]> {
    const robots = await robotsOf(url);
    if (!robots) return unchecked('robots');
    return robots.allows(url, crawler) ? [] : [{ code: 'robots', values: { host: hostOf(url) } }];
  }

  async function fetchFaults(url: string, target: Target): Promise<Fault[]> {
    if (url.startsWith('ftp:')) return unchecked('ftp');
    const barred = await robotsFaults(url, target);
    if (barred[0]?.code === 'robots') return barred;
    const reply = await fetchStart(url, target.maxBytes, target.ranged);
    if (!reply) return unchecked('rateLimited');

    const { status } = reply;
    const moved = reply.url !== url;
    const movedToLogin = moved && LOGIN_PAGE.test(reply.url.split('?')[0]) && !LOGIN_PAGE.test(url);
    if ([401, 402, 403, 407].includes(status) || movedToLogin) return [{ code: 'login' }];
    if (status === 404 || status === 410) return [{ code: 'missing', values: { status } }];
    if (status >= 300) return unchecked('status', status);
    const faults = target.inspect(url, reply);
    return [
      ...faults,
      ...(moved && !barred.length ? await robotsFaults(reply.url, target) : barred),
    ];
  }

  /** A sitemap speaks for another host's pages only when that host's robots.txt names it. */
  async function sitemapFaults(page: string): Promise<Fault[]> {
    if (hostOf(page) === hostOf(sitemapUrls[0])) return [];
    const robots = await robotsOf(page).catch(() => undefined);
    const paths = sitemapUrls.map((url) => new URL(page).origin + url.slice(url.lastIndexOf('/')));
    // The site may also serve the feeds through a proxy rule.
    const isNamed =
      !robots || robots.sitemaps.some((url) => sitemapUrls.includes(url) || paths.includes(url));
    return isNamed
      ? []
      : [{ code: 'sitemapNotNamed', values: { host: hostOf(page), sitemap: sitemapUrls[0] } }];
  }

  async function faultsOf(field: keyof typeof TARGETS, url: string): Promise<Fault[]> {
    const faults = await fetchFaults(withoutFragment(url), TARGETS[field]).catch((error) => {
      if (error instanceof FetchError) return unchecked(error.failure);
      throw error;
    });
    return field === 'loc' ? [...faults, ...(await sitemapFaults(url))] : faults;
  }

  return async (video) => {
    const findings = (Object.keys(TARGETS) as (keyof typeof TARGETS)[]).map(async (field) => {
      const url = video[field];
      if (!url) return [];
      const faults = recent.get(field + url) ?? faultsOf(field, url);
      recent.set(field + url, faults);
      return (await faults).map((fault) => ({ field, url, ...fault }));
    });
    return (await Promise.all(findings)).flat();
  };
}
