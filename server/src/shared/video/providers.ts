import type { Video } from './types';
import { parseUrl, withoutSignature } from './urls';

type Derived = Pick<Partial<Video>, 'playerLoc' | 'contentLoc' | 'thumbnailLoc'>;

interface Provider {
  name: string;
  /** Matched against host, path and query. Named groups go to the functions below. */
  links: RegExp[];
  derive: (parts: Record<string, string>, link: string) => Derived;
  /** `watchUrl` is the form of link that the endpoint is documented to take. */
  oembed?: { endpoint: string; watchUrl: (parts: Record<string, string>) => string };
}

const END = '(?![\\w-])';
export const linkPattern = (source: string): RegExp => new RegExp(`^${source}`, 'i');
export const YOUTUBE = '(?:(?:www|m|music)\\.)?youtube(?:-nocookie)?\\.com';
const VIMEO_ID = `(?<id>\\d+)${END}(?:/(?<hash>[\\da-f]{6,})${END}|.*[?&]h=(?<queryHash>\\w+))?`;

export const PROVIDERS = {
  youtube: {
    name: 'YouTube',
    links: [
      linkPattern(`${YOUTUBE}/watch/?\\?(?:.*&)?v=(?<id>[\\w-]+)`),
      linkPattern(`${YOUTUBE}/(?:shorts|live|v)/(?<id>[\\w-]+)`),
      linkPattern(`${YOUTUBE}/(?<embed>embed)/(?!videoseries|live_stream)(?<id>[\\w-]+)`),
      linkPattern('(?:www\\.)?youtu\\.be/(?<id>[\\w-]+)'),
    ],
    derive: ({ id, embed }, typed) => ({
      playerLoc: embed ? typed : `https://www.youtube.com/embed/${id}`,
      thumbnailLoc: `https://i.ytimg.com/vi/${id}/hqdefault.jpg`,
    }),
    oembed: {
      endpoint: 'https://www.youtube.com/oembed',
      watchUrl: ({ id }) => `https://www.youtube.com/watch?v=${id}`,
    },
  },
  vimeo: {
    name: 'Vimeo',
    links: [
      linkPattern(
        `(?:www\\.)?vimeo\\.com/(?:(?:channels|ondemand)/[^/]+/|(?:groups|album|showcase|event)/[^/]+/videos?/|manage/videos/)?${VIMEO_ID}`
      ),
      linkPattern(`(?<embed>player)\\.vimeo\\.com/video/${VIMEO_ID}`),
    ],
    derive: ({ id, embed, queryHash, hash = queryHash }, typed) => ({
      playerLoc: embed ? typed : `https://player.vimeo.com/video/${id}${hash ? `?h=${hash}` : ''}`,
    }),
    oembed: {
      endpoint: 'https://vimeo.com/api/oembed.json',
      watchUrl: ({ id, queryHash, hash = queryHash }) =>
        `https://vimeo.com/${id}${hash ? `/${hash}` : ''}`,
    },
  },
  dailymotion: {
    name: 'Dailymotion',
    links: [
      linkPattern('(?:www\\.)?dailymotion\\.com/(?:embed/)?video/(?<id>[a-z\\d]+)'),
      linkPattern('(?<embed>geo)\\.dailymotion\\.com/player[^?]*\\?(?:.*&)?video=(?<id>[a-z\\d]+)'),
      linkPattern('dai\\.ly/(?<id>[a-z\\d]+)'),
    ],
    derive: ({ id, embed }, typed) => ({
      playerLoc: embed ? typed : `https://geo.dailymotion.com/player.html?video=${id}`,
    }),
    oembed: {
      endpoint: 'https://www.dailymotion.com/services/oembed',
      watchUrl: ({ id }) => `https://www.dailymotion.com/video/${id}`,
    },
  },
  wistia: {
    name: 'Wistia',
    links: [
      linkPattern(
        `[\\w-]+\\.(?:wistia\\.(?:com|net)|wi\\.st)/(?:medias|m|embed/iframe)/(?<id>[a-z\\d]{10})${END}`
      ),
    ],
    derive: ({ id }) => ({ playerLoc: `https://fast.wistia.net/embed/iframe/${id}` }),
    oembed: {
      endpoint: 'https://fast.wistia.com/oembed.json',
      watchUrl: ({ id }) => `https://fast.wistia.com/embed/iframe/${id}`,
    },
  },
  mux: {
    name: 'Mux',
    links: [linkPattern('(?:player|stream)\\.mux\\.com/(?<id>[a-z\\d]+)')],
    derive: ({ id }) => ({
      playerLoc: `https://player.mux.com/${id}`,
      contentLoc: `https://stream.mux.com/${id}.m3u8`,
      thumbnailLoc: `https://image.mux.com/${id}/thumbnail.jpg`,
    }),
  },
  cloudflare: {
    name: 'Cloudflare Stream',
    links: [
      linkPattern(`(?<host>customer-\\w+\\.cloudflarestream\\.com)/(?<id>[\\da-f]{32})${END}`),
      linkPattern(
        `(?:\\w+\\.)?(?:videodelivery\\.net|cloudflarestream\\.com)/(?<id>[\\da-f]{32})${END}`
      ),
    ],
    derive: ({ id, host }) => ({
      playerLoc: host ? `https://${host}/${id}/iframe` : `https://iframe.videodelivery.net/${id}`,
      contentLoc: `https://${host ?? 'videodelivery.net'}/${id}/manifest/video.m3u8`,
      thumbnailLoc: `https://${host ?? 'videodelivery.net'}/${id}/thumbnails/thumbnail.jpg`,
    }),
  },
  bunny: {
    name: 'Bunny Stream',
    links: [
      linkPattern(
        '(?<host>(?:iframe|player)\\.mediadelivery\\.net)/(?:embed|play)/(?<id>\\d+/[\\da-f-]{36})'
      ),
      linkPattern('video\\.bunnycdn\\.com/play/(?<id>\\d+/[\\da-f-]{36})'),
    ],
    derive: ({ id, host = 'player.mediadelivery.net' }) => ({
      playerLoc: `https://${host}/embed/${id}`,
    }),
    oembed: {
      endpoint: 'https://video.bunnycdn.com/OEmbed',
      watchUrl: ({ id }) => `https://iframe.mediadelivery.net/embed/${id}`,
    },
  },
  bunnyFile: {
    name: 'Bunny Stream',
    links: [
      linkPattern(
        '(?<folder>[\\w-]+\\.b-cdn\\.net/[\\da-f-]{36})/(?:playlist\\.m3u8|play_\\w+\\.mp4)'
      ),
    ],
    derive: ({ folder }, typed) => ({
      contentLoc: typed,
      thumbnailLoc: `https://${folder}/thumbnail.jpg`,
    }),
  },
} satisfies Record<string, Provider>;

export type ProviderId = keyof typeof PROVIDERS;

export interface Recognised {
  id: ProviderId;
  name: string;
  /** The provider's own id of the video. */
  videoId: string;
  fields: Derived;
  oembed?: { endpoint: string; watchUrl: string };
}

const ENTRIES = Object.entries(PROVIDERS) as [ProviderId, Provider][];

/** What follows from a provider's link alone, with no network. */
export function recognise(typed: string): Recognised | undefined {
  const url = parseUrl(typed);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const address = url.hostname + url.pathname + url.search;
  for (const [id, { name, links, derive, oembed }] of ENTRIES) {
    for (const pattern of links) {
      const parts = pattern.exec(address)?.groups;
      if (!parts) continue;
      return {
        id,
        name,
        videoId: (parts.id ?? parts.folder).replace(/.*\//, ''),
        fields: derive(parts, typed),
        oembed: oembed && { endpoint: oembed.endpoint, watchUrl: oembed.watchUrl(parts) },
      };
    }
  }
  return undefined;
}

/** The same for every way of writing one video's resolved URL. Stored as a hash. */
export function identityOf(url: string): string {
  const known = recognise(url);
  return known ? `${known.id}:${known.videoId}` : withoutSignature(url);
}
