import {
  atomLinks,
  childrenOf,
  extensionOf,
  mimeTypeOf,
  recognise,
  textOf,
  UNKNOWN_FILE_TYPE,
  type Element,
} from '../../shared';

const NOT_VIDEO =
  /^(?:jpe?g|png|gif|webp|svg|avif|bmp|mp3|m4a|aac|wav|flac|oga|opus|pdf|torrent|vtt|srt|zip)$/;

const withAttributes = (element: Element, more: Element['attributes']): Element => ({
  ...element,
  attributes: { ...element.attributes, ...more },
});

export const enclosuresOf = (item: Element): Element[] => [
  ...childrenOf(item, 'enclosure'),
  ...atomLinks(item, 'enclosure').map((link) =>
    withAttributes(link, { url: link.attributes.href })
  ),
];

/** The files that JW Player and Podcasting 2.0 give in elements of their own, as `media:content` would. */
export function vendorsFilesOf(item: Element): Element[] {
  const jwPlayer = [...childrenOf(item, 'jwplayer:source'), ...childrenOf(item, 'jwplayer:file')];
  const podcast = childrenOf(item, 'podcast:alternateEnclosure');
  return [...jwPlayer, ...podcast].flatMap((element) => {
    const { file, label = '', type, height, length, default: isdefault } = element.attributes;
    const uris = childrenOf(element, 'podcast:source').map(({ attributes }) => attributes.uri);
    const url = file ?? uris.find((uri) => uri?.startsWith('http')) ?? textOf(element);
    const more = {
      url,
      isdefault,
      filesize: length,
      height: height ?? /^(\d+)p\b/.exec(label)?.[1],
      // JW Player also writes "mp4" or "hls" here.
      type: type?.includes('/') ? type : undefined,
    };
    return url ? withAttributes(element, more) : [];
  });
}

// An HLS playlist has an audio type for historical reasons.
const isSoundOrImage = ({ attributes: { type = '' } }: Element): boolean =>
  /^(?:audio|image)\/(?!.*mpegurl)/i.test(type);

export function isSurelyVideo(element: Element): boolean {
  const { medium, type = '', url = '' } = element.attributes;
  if (isSoundOrImage(element)) return false;
  if (medium) return medium.toLowerCase() === 'video';
  if (/^video\/|mpegurl|dash\+xml|flash/i.test(type) || recognise(url)) return true;
  return mimeTypeOf(extensionOf(url)) !== undefined;
}

/** Nothing says what it is. */
export function mayBeVideo({ attributes }: Element): boolean {
  const { medium, type = UNKNOWN_FILE_TYPE, url = '' } = attributes;
  return !medium && type === UNKNOWN_FILE_TYPE && !NOT_VIDEO.test(extensionOf(url));
}

/** What makes one rendition better than another, the weightiest first. */
export function merits({ attributes }: Element, enclosure?: Element): number[] {
  const { isdefault, expression, url = '', height, width, bitrate, filesize } = attributes;
  return [
    // Beside renditions with a picture, one of no height is the sound alone.
    height !== '0',
    isdefault === 'true',
    expression !== 'sample',
    mimeTypeOf(extensionOf(url)) !== undefined,
    height,
    width,
    bitrate,
    filesize,
    url === enclosure?.attributes.url,
  ].map((merit) => Number(merit) || 0);
}
