import {
  asJson,
  extensionOf,
  fromJson,
  isRecord,
  LIMITS,
  readJson,
  splitList,
  Violation,
} from '../video';
import type { Bases, CaptionTrack } from '../video';
import { mendUrl, urlKind } from './kinds';
import type { FieldSpec } from './spec';

const { rule: readUrl } = urlKind('mediaUrl');

// An address with no extension, as an API's, is taken for what browsers play.
const TYPES: Record<string, string | undefined> = {
  vtt: 'text/vtt',
  '': 'text/vtt',
  srt: 'application/x-subrip',
};
const typeOf = (url: string): string | undefined =>
  Object.hasOwn(TYPES, extensionOf(url)) ? TYPES[extensionOf(url)] : undefined;

/** The usual spelling of a BCP 47 tag. A word such as "english" has the form of one, but names no language. */
export function readLanguage(value: unknown): string | undefined {
  const tag = typeof value === 'string' ? value.trim().replaceAll('_', '-') : '';
  try {
    return /^[a-z]{2,3}(?:-[\w-]{1,40})?$/i.test(tag)
      ? Intl.getCanonicalLocales(tag)[0]
      : undefined;
  } catch {
    return undefined;
  }
}

function readTrack(
  row: Record<string, unknown>,
  position: number,
  bases: Bases
): CaptionTrack | Violation {
  const url = row.url ? readUrl(row.url, bases) : undefined;
  if (url instanceof Violation) return url;
  if (!url || !typeOf(url)) return new Violation('captionFormat', { position });
  const language = readLanguage(row.language);
  return language ? { url, language } : new Violation('captionLanguage', { position });
}

function mapUrls(stored: unknown, to: (url: string) => unknown): unknown {
  const tracks = fromJson(stored);
  if (!Array.isArray(tracks)) return stored;
  const kept = tracks.flatMap((track: unknown) => {
    if (!isRecord(track) || typeof track.url !== 'string') return [track];
    const url = to(track.url);
    return url === null ? [] : { ...track, url };
  });
  return kept.length ? kept : null;
}

/** Such as `en /bread.vtt; fr /pain.vtt`. */
const fromText = (text: string): unknown =>
  asJson(text) ??
  splitList(text, /\n|[;|](?=\s|[\w-]{2,12}:? )/).map((track) => {
    const words = splitList(track, /\s/);
    const [language] = words.splice(words[0].includes('/') ? 1 : 0, 1);
    return { url: words.join(' '), language: language?.replace(/:$/, '') };
  });

export const captionTracks: FieldSpec<CaptionTrack[]> = {
  input: 'captions',
  label: 'Captions',
  hint: 'WebVTT or SRT files, each with its language.',
  rule: (stored, bases) =>
    readJson<CaptionTrack[]>((value) => {
      if (!Array.isArray(value) || value.length > LIMITS.captionTracks || !value.every(isRecord)) {
        return new Violation('notCaptions', { limit: LIMITS.captionTracks });
      }
      const tracks = value.map((row, at) => readTrack(row, at + 1, bases));
      return (
        tracks.find((track) => track instanceof Violation) ??
        (tracks.length ? (tracks as CaptionTrack[]) : undefined)
      );
    })(stored),
  links: {
    of: (tracks) => tracks.map(({ url }) => url),
    base: 'mediaUrl',
    role: 'captions',
    map: mapUrls,
  },
  headers: ['subtitles', 'caption'],
  example: 'en https://www.example.com/bread.vtt',
  fromText,
  toText: (tracks) => tracks.map(({ url, language }) => `${language} ${url}`).join('; '),
  mend: (given, mending) => mapUrls(given, (url) => mendUrl(url, mending)),
  sitemap: null,
  mrss: {
    // A track of another format, or with no language, must not keep its video out.
    read({ all }) {
      const tracks = all('media:subTitle')
        .map(({ attributes: { href: url, lang: language } }) => ({ url, language }))
        .filter(({ url, language }) => url && typeOf(url) && readLanguage(language));
      return tracks.length ? JSON.stringify(tracks) : undefined;
    },
    content: (tracks, xml) =>
      tracks
        .map(({ url: href, language: lang }) =>
          xml.element('media:subTitle', '', { href, lang, type: typeOf(href) })
        )
        .join(''),
  },
  jsonLd: (tracks) => ({
    caption: tracks.map(({ url, language }) => ({
      '@type': 'MediaObject',
      contentUrl: url,
      encodingFormat: typeOf(url),
      inLanguage: language,
    })),
  }),
};
