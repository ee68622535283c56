import { setMaxListeners } from 'node:events';

import { LRUCache } from 'lru-cache';

import { FetchError, type Client } from '../outbound/client';
import { hostOf, linksOf, withoutFragment } from '../shared';
import type { CheckFinding, LinkRole, UncheckedReason, Video } from '../shared';
import {
  IMAGE_BYTES,
  inspectCaptions,
  inspectFile,
  inspectPage,
  inspectThumbnail,
} from './inspect';
import type { Inspect, Symptom } from './inspect';
import { politely } from './polite';
import { createRobots } from './robots';

interface Target {
  crawler: string;
  maxBytes: number;
  ranged?: boolean;
  inspect: Inspect;
}

const TARGETS = {
  page: { crawler: 'Googlebot', maxBytes: 256 * 1024, inspect: inspectPage },
  image: { crawler: 'Googlebot-Image', maxBytes: IMAGE_BYTES, inspect: inspectThumbnail },
  file: { crawler: 'Googlebot-Video', maxBytes: 1024, ranged: true, inspect: inspectFile },
  player: { crawler: 'Googlebot', maxBytes: 1024, inspect: () => [] },
  captions: { crawler: 'Googlebot', maxBytes: 1024, inspect: inspectCaptions },
} satisfies Record<LinkRole, Target>;

const LOGIN_PAGE = /(?:^|[/._-])(?:log-?[io]n|sign[-_]?in|sso|o?auth2?)(?:$|[/._?-])/i;

const unchecked = (reason: UncheckedReason, status = 0): Symptom[] => [
  { code: 'unchecked', reason, values: { status } },
];

export type Checker = (video: Partial<Video>) => Promise<CheckFinding[]>;

/** Checks videos for the length of one run, and fetches what they share only once. */
export function createChecker(client: Client, sitemapUrls: string[], cancel: AbortSignal): Checker {
  const signal = AbortSignal.any([cancel]);
  // Every request in flight listens.
  setMaxListeners(0, signal);
  const fetchStart = politely(client, signal);
  const robotsOf = createRobots(fetchStart);
  const recent = new LRUCache<string, Promise<Symptom[]>>({ max: 2000 });

  async function robotsSymptoms(url: string, { crawler }: Target): Promise<Symptom[]> {
    const robots = await robotsOf(url);
    if (!robots) return unchecked('robots');
    return robots.allows(url, crawler) ? [] : [{ code: 'robots', values: { host: hostOf(url) } }];
  }

  async function fetchSymptoms(url: string, target: Target): Promise<Symptom[]> {
    if (url.startsWith('ftp:')) return unchecked('ftp');
    const barred = await robotsSymptoms(url, target);
    if (barred[0]?.code === 'robots') return barred;
    const reply = await fetchStart(url, target.maxBytes, target.ranged);
    if (!reply) return unchecked('rateLimited');

    const { status } = reply;
    const moved = reply.url !== url;
    const movedToLogin = moved && LOGIN_PAGE.test(reply.url.split('?')[0]) && !LOGIN_PAGE.test(url);
    if ([401, 402, 403, 407].includes(status) || movedToLogin) return [{ code: 'login' }];
    if (status === 404 || status === 410) return [{ code: 'missing', values: { status } }];
    if (status >= 300) return unchecked('status', status);
    const symptoms = target.inspect(url, reply);
    return [
      ...symptoms,
      ...(moved && !barred.length ? await robotsSymptoms(reply.url, target) : barred),
    ];
  }

  /** A sitemap speaks for another host's pages only when that host's robots.txt names it. */
  async function sitemapSymptoms(page: string): Promise<Symptom[]> {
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

  async function symptomsOf(role: LinkRole, url: string): Promise<Symptom[]> {
    const symptoms = await fetchSymptoms(withoutFragment(url), TARGETS[role]).catch((error) => {
      if (error instanceof FetchError) return unchecked(error.failure);
      throw error;
    });
    return role === 'page' ? [...symptoms, ...(await sitemapSymptoms(url))] : symptoms;
  }

  return async (video) => {
    const findings = linksOf(video).map(async ({ field, url, role }) => {
      if (!role) return [];
      const symptoms = recent.get(role + url) ?? symptomsOf(role, url);
      recent.set(role + url, symptoms);
      return (await symptoms).map((symptom) => ({ field, url, ...symptom }));
    });
    return (await Promise.all(findings)).flat();
  };
}
