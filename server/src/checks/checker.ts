import { setMaxListeners } from 'node:events';

import { LRUCache } from 'lru-cache';

import type { AppWithClient } from '../outbound/client';
import { FetchError } from '../outbound/errors';
import { MOST_IMAGE_BYTES } from '../outbound/images';
import { hostOf, linksOf, withoutFragment } from '../shared';
import type { CheckFinding, LinkRole, Video } from '../shared';
import { forbidsIndexing, rulesInHeader } from './directives';
import { inspectCaptions, inspectFile, inspectThumbnail } from './media';
import { lookOnPage } from './on-page';
import { inspectPage } from './page';
import { politely } from './polite';
import { createRobots } from './robots';
import { checkSitemaps } from './sitemap';
import { unchecked, type Fetched, type Symptom } from './symptom';

interface Target {
  /** Each of them must be let in. */
  crawlers: string[];
  maxBytes: number;
  ranged?: boolean;
  /** Google indexes it, and does not merely fetch it. */
  isIndexed?: boolean;
}

const TARGETS: Record<LinkRole, Target> = {
  page: { crawlers: ['googlebot'], maxBytes: 2 * 2 ** 20, isIndexed: true },
  image: {
    crawlers: ['googlebot', 'googlebot-image'],
    maxBytes: MOST_IMAGE_BYTES,
    isIndexed: true,
  },
  file: {
    crawlers: ['googlebot', 'googlebot-video'],
    maxBytes: 1024,
    ranged: true,
    isIndexed: true,
  },
  player: { crawlers: ['googlebot'], maxBytes: 1024 },
  captions: { crawlers: ['googlebot'], maxBytes: 1024 },
};

// A whole part of the host or path. In a longer one it is as likely the subject of a video.
const LOGIN_PAGE =
  /\/(?:wp-|user[-_]?|service)?(?:log-?[io]n|sign[-_]?in|sso|o?auth2?)(?:$|[/.;])/i;

const isLoginPage = (url: string): boolean => LOGIN_PAGE.test(url.split('?')[0]);

function refusalIn(url: string, { status, url: reached }: Fetched): Symptom[] | undefined {
  if ([401, 402, 403, 407].includes(status) || (isLoginPage(reached) && !isLoginPage(url))) {
    return [{ code: 'login' }];
  }
  if (status === 404 || status === 410) return [{ code: 'missing', values: { status } }];
  // Only an empty file has no first byte.
  if (status === 416) return [{ code: 'notVideo' }];
  return status >= 300 ? unchecked('status', status) : undefined;
}

/** What holds of a URL, and of a page also what it shows of each video. */
interface Seen {
  symptoms: Symptom[];
  ofVideo?(video: Partial<Video>): Symptom[];
}

export type Checker = (video: Partial<Video>) => Promise<CheckFinding[]>;

/** Checks videos for the length of one run, and fetches what they share only once. */
export function createChecker(
  { strapi, client }: AppWithClient,
  sitemapUrls: string[],
  cancel: AbortSignal
): Checker {
  const signal = AbortSignal.any([cancel]);
  // Every request in flight listens.
  setMaxListeners(0, signal);
  const fetchStart = politely(client, signal);
  const robotsOf = createRobots(fetchStart);
  const sitemapSymptoms = checkSitemaps(sitemapUrls, fetchStart, robotsOf);
  const recentMedia = new LRUCache<string, Promise<Seen>>({ max: 2000 });
  // What is kept of a page is larger, and its videos come one after another.
  const recentPages = new LRUCache<string, Promise<Seen>>({ max: 40 });

  async function robotsSymptoms(url: string, { crawlers }: Target): Promise<Symptom[]> {
    const robots = await robotsOf(url);
    if (!robots) return unchecked('robots');
    const isAllowed = crawlers.every((crawler) => robots.allows(url, crawler));
    return isAllowed ? [] : [{ code: 'robots', values: { host: hostOf(url) } }];
  }

  async function inspect(role: LinkRole, url: string, reply: Fetched): Promise<Seen> {
    if (role === 'page') {
      const { symptoms, content } = inspectPage(url, reply);
      return { symptoms, ofVideo: lookOnPage(content) };
    }
    const inspectors = { image: inspectThumbnail, file: inspectFile, captions: inspectCaptions };
    return { symptoms: role === 'player' ? [] : await inspectors[role](reply, strapi) };
  }

  async function look(role: LinkRole, url: string): Promise<Seen> {
    const target = TARGETS[role];
    if (url.startsWith('ftp:')) return { symptoms: unchecked('ftp') };
    const barred = await robotsSymptoms(url, target);
    if (barred[0]?.code === 'robots') return { symptoms: barred };
    const reply = await fetchStart(url, target.maxBytes, target.ranged);
    if (!reply) return { symptoms: unchecked('rateLimited') };
    const refusal = refusalIn(url, reply);
    if (refusal) return { symptoms: refusal };

    const { symptoms, ofVideo } = await inspect(role, url, reply);
    const isMarked =
      target.isIndexed && forbidsIndexing(rulesInHeader(reply, target.crawlers), role !== 'page');
    if (isMarked && !symptoms.some(({ code }) => code === 'noindex')) {
      symptoms.push({ code: 'noindex' });
    }
    const isMoved = reply.url !== url && !barred.length;
    symptoms.push(...(isMoved ? await robotsSymptoms(reply.url, target) : barred));
    return { symptoms, ofVideo };
  }

  function seenAt(role: LinkRole, url: string): Promise<Seen> {
    const recent = role === 'page' ? recentPages : recentMedia;
    const seen =
      recent.get(role + url) ??
      look(role, withoutFragment(url)).catch((error) => {
        if (error instanceof FetchError) return { symptoms: unchecked(error.failure) };
        throw error;
      });
    recent.set(role + url, seen);
    return seen;
  }

  return async (video) => {
    const findings = linksOf(video).map(async ({ field, url, role }) => {
      if (!role) return [];
      const { symptoms, ofVideo } = await seenAt(role, url);
      const ofSitemaps = role === 'page' ? await sitemapSymptoms(url) : [];
      return [...symptoms, ...(ofVideo?.(video) ?? []), ...ofSitemaps].map((symptom) => ({
        field,
        url,
        ...symptom,
        at: Date.now(),
      }));
    });
    return (await Promise.all(findings)).flat();
  };
}
