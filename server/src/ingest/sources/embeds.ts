import {
  extensionOf,
  fromJson,
  isReadByGoogle,
  isRecord,
  LIMITS,
  mimeTypeOf,
  readField,
  recognise,
  ANY_BASES,
} from '../../shared';
import type { Unchecked } from '../../shared';
import { parseHtml } from '../../util/plain-text';
import { fieldsOfReply } from '../providers/oembed';

/* Finding videos in a link, in HTML and in JSON. Each is given as the fields that its embed has. */

export interface Embeds {
  videos: Unchecked[];
  images: string[];
}

export const isAddress = (text: string): boolean =>
  text.length <= LIMITS.url && /^(?:https?:\/)?\/\S+$/i.test(text);

// Not every extension that a video may have: a link to index.ts is a link to code.
function isVideoFile(url: string): boolean {
  const extension = extensionOf(url);
  return (
    /^(?:m3u8|mpd)$/.test(extension) ||
    (isReadByGoogle(extension) && Boolean(mimeTypeOf(extension)?.startsWith('video/')))
  );
}

/** The video of a text that is wholly a provider's link or a file's URL. */
export function videoOfLink(text = ''): Unchecked | undefined {
  const url = text.trim().replace(/^\/\//, 'https://');
  if (!isAddress(url) || /^(?:jpe?g|png|gif|webp|vtt)$/.test(extensionOf(url))) return undefined;
  if (isVideoFile(url)) return { contentLoc: url };
  // The link is kept as it is, since a signature on it matters.
  return recognise(url) && { playerLoc: url };
}

const NOT_SHOWN = /^(?:pre|code|script|style|template|textarea)$/;
// What providers put in the embed code of every video.
const NO_TITLE = /^(?:\w+[ -])?(?:video[ -])?player$|^video$/i;

type Attributes = Record<string, string | undefined>;

function videoOfElement(
  name: string,
  { src, url, videoid, 'data-src': lazy }: Attributes
): Unchecked | undefined {
  // Any other frame may as well be a map or a form.
  if (name === 'iframe') return videoOfLink(src) ?? videoOfLink(lazy);
  if (name === 'oembed') return videoOfLink(url);
  if (name === 'lite-youtube') return videoOfLink(`https://youtu.be/${videoid ?? ''}`);
  return name === 'lite-vimeo' ? videoOfLink(`https://vimeo.com/${videoid ?? ''}`) : undefined;
}

function described(video: Unchecked, { title, poster }: Attributes): Unchecked {
  return {
    ...video,
    title: NO_TITLE.test(title ?? '') ? undefined : title,
    thumbnailLoc: poster || undefined,
  };
}

/** A track that breaks a rule is passed over, so that its video is still listed. */
function captionsOf({ src = '', srclang, kind = 'subtitles' }: Attributes): object[] {
  const tracks = [{ url: src.replace(/^\/\//, 'https://'), language: srclang }];
  const isSound = Array.isArray(readField('captionTracks', tracks, ANY_BASES));
  return isSound && /^(?:subtitles|captions)$/i.test(kind) ? tracks : [];
}

export function embedsIn(html: string): Embeds {
  const found: Embeds = { videos: [], images: [] };
  let hidden = 0;
  let player: { attributes: Attributes; file?: string; tracks: object[] } | undefined;
  let paragraph: { text: string; outsideLinks: string; links: string[] } | undefined;
  let isInLink = false;

  function open(name: string, attributes: Attributes): void {
    const { src, href, 'data-src': lazy } = attributes;
    const video = videoOfElement(name, attributes);
    if (video) found.videos.push(described(video, attributes));
    else if (name === 'video') player = { attributes, file: src || lazy, tracks: [] };
    else if (name === 'source' && player) player.file ||= src || lazy;
    else if (name === 'track') player?.tracks.push(...captionsOf(attributes));
    else if (name === 'img' && src && isAddress(src)) found.images.push(src);
    else if (name === 'p') paragraph = { text: '', outsideLinks: '', links: [] };
    else if (name === 'a' && href && !player) isInLink = Boolean(paragraph?.links.push(href));
  }

  function close(name: string): void {
    if (name === 'a') isInLink = false;
    if (name === 'video' && player) {
      const { file, attributes, tracks } = player;
      const captions = tracks.length > 0 && {
        captionTracks: tracks.slice(0, LIMITS.captionTracks),
      };
      if (file) {
        found.videos.push(
          described({ ...(videoOfLink(file) ?? { contentLoc: file }), ...captions }, attributes)
        );
      }
      player = undefined;
    }
    if (name === 'p' && paragraph) {
      const { text, outsideLinks, links } = paragraph;
      const isOneLink = links.length === 1 && !outsideLinks.trim();
      const video = isOneLink ? videoOfLink(links[0]) : videoOfLink(text);
      if (video) {
        found.videos.push({
          ...video,
          title: isAddress(text.trim()) ? undefined : text.trim() || undefined,
        });
      }
      paragraph = undefined;
    }
  }

  parseHtml(html, {
    onopentag(name, attributes) {
      if (NOT_SHOWN.test(name)) [hidden, paragraph] = [hidden + 1, undefined];
      else if (!hidden) open(name, attributes);
    },
    onclosetag(name) {
      if (NOT_SHOWN.test(name)) hidden--;
      else if (!hidden) close(name);
    },
    ontext(text) {
      if (!paragraph) return;
      paragraph.text += text;
      if (!isInLink) paragraph.outsideLinks += text;
    },
  });
  return found;
}

function frameIn(html: string): string | undefined {
  let frame: string | undefined;
  parseHtml(html, {
    onopentag: (name, { src }) => void (frame ??= name === 'iframe' ? src : undefined),
  });
  return frame;
}

const DEEPEST_JSON = 32;

/** Knows the values of the oembed and video-field plugins. In any other, each text may be a link. */
export function videosInJson(stored: unknown, depth = 0): Unchecked[] {
  const value = depth ? stored : fromJson(stored);
  if (typeof value === 'string') return [videoOfLink(value) ?? []].flat();
  if (typeof value !== 'object' || !value || depth > DEEPEST_JSON) return [];
  if (isRecord(value) && isRecord(value.oembed)) {
    const { url, oembed } = value;
    const frame = oembed.type === 'video' && frameIn(String(oembed.html));
    const video = videoOfLink(String(url)) ?? (frame && { playerLoc: frame });
    return video ? [{ ...fieldsOfReply(oembed), description: undefined, ...video }] : [];
  }
  if (isRecord(value) && value.providerUid && !videoOfLink(String(value.url))) {
    return [
      videoOfElement(`lite-${value.provider}`, { videoid: String(value.providerUid) }) ?? [],
    ].flat();
  }
  return Object.values(value).flatMap((item) => videosInJson(item, depth + 1));
}
