import {
  embedUrlOf,
  extensionOf,
  toDirectUrl,
  isReadByGoogle,
  isWatchSite,
  mimeTypeOf,
  readText,
  UNKNOWN_FILE_TYPE,
  Violation,
} from '../video';
import { mendUrl, sitemapTag, sizeKind, urlKind } from './kinds';
import { refusePage } from './page';
import type { FieldSpec } from './spec';

// These run a script that may well answer with a video.
const SCRIPT = /^(?:php|aspx?|ashx|jsp|cgi)$/;
const MIME_TYPE = /^(?!text\/html|.*shockwave-flash)[\w.+-]+\/[\w.+-]+(?: *;[ -~]*)?$/i;

export function requireFile(given: string): string | Violation {
  const url = toDirectUrl(given);
  const extension = extensionOf(url);
  if (extension === 'swf') return new Violation('fileIsFlash');
  return /^[sx]?html?$/.test(extension) || isWatchSite(url) ? new Violation('fileIsPage') : url;
}

export const contentLoc: FieldSpec<string> = {
  ...urlKind('mediaUrl', 'file', requireFile),
  label: 'Video file URL',
  hint: 'The file itself, such as an MP4 or an HLS playlist. Give this, a player, or both.',
  conflict: (video, isMissing) =>
    isMissing('contentLoc') && isMissing('playerLoc')
      ? new Violation('noMedia')
      : refusePage(video.contentLoc, video),
  warn(url, _, { prices, requiresSubscription }) {
    if (prices || requiresSubscription) return new Violation('paidFileIsPublic');
    const extension = extensionOf(url);
    const isUnlisted = extension && !isReadByGoogle(extension) && !SCRIPT.test(extension);
    return isUnlisted ? new Violation('unlistedFileType', { extension }) : undefined;
  },
  headers: [
    'content url',
    'file url',
    'media url',
    'mp4 url',
    'enclosure',
    'video url',
    'video link',
    'content',
  ],
  example: 'https://www.example.com/bread.mp4',
  mend(typed, mending) {
    const url = mendUrl(typed, mending);
    const player = typeof url === 'string' && !mimeTypeOf(extensionOf(url)) && embedUrlOf(url);
    if (!player) return url;
    const { values, note } = mending;
    note("This is a provider's page, not a file, so it became the player.");
    values.playerLoc ??= player;
    values.mimeType = values.fileSize = undefined;
    return undefined;
  },
  sitemap: sitemapTag('video:content_loc'),
  mrss: {
    read: ({ file }) => file.url,
    attribute: 'url',
    item: (url, xml, { fileSize: length = 0, mimeType: type = UNKNOWN_FILE_TYPE }) =>
      // RSS allows an enclosure over HTTP only.
      url.startsWith('http') ? xml.element('enclosure', '', { url, length, type }) : '',
  },
  jsonLd: (contentUrl) => ({ contentUrl }),
  openGraph: (url, video) => ({ 'og:video': url, 'og:video:type': video.mimeType }),
};

const readShortText = readText(255);

export const mimeType: FieldSpec<string> = {
  input: 'text',
  label: 'File type',
  hint: 'Such as video/mp4. Left empty, the extension decides.',
  rule(value) {
    const type = readShortText(value);
    return typeof type === 'string' && !MIME_TYPE.test(type) ? new Violation('notMimeType') : type;
  },
  warn: (type) =>
    /^(?:video\/|application\/(?!pdf|json|zip)|audio\/.*mpegurl)/i.test(type)
      ? undefined
      : new Violation('notVideoType', { type }),
  fromText: String,
  sitemap: null,
  mrss: {
    read({ file, content }) {
      const { type } = file.url ? file : content;
      // An enclosure must give a type, and gives this one when it knows none.
      return type === UNKNOWN_FILE_TYPE && !content.type ? undefined : type;
    },
    attribute: 'type',
  },
  jsonLd: null,
};

export const fileSize: FieldSpec<number> = {
  ...sizeKind('count'),
  label: 'File size',
  hint: 'In bytes.',
  sitemap: null,
  mrss: { read: ({ content, file }) => content.filesize ?? file.length, attribute: 'fileSize' },
  jsonLd: null,
};

const side = (attribute: 'width' | 'height'): FieldSpec<number> => ({
  ...sizeKind('pixels'),
  label: `Video ${attribute}`,
  hint: 'In pixels.',
  sitemap: null,
  mrss: { read: ({ content }) => content[attribute], attribute },
  jsonLd: null,
  openGraph: (pixels) => ({ [`og:video:${attribute}`]: pixels }),
});

export const width = side('width');
export const height = side('height');
