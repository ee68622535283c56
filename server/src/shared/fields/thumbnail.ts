import { best, LIMITS, recognise, toDirectUrl, Violation, type Element } from '../video';
import { sitemapTag, sizeKind, urlKind } from './kinds';
import type { FeedItem, FieldSpec } from './spec';

// WordPress lists the author's picture among a post's images.
const isAvatar = ({ attributes: { url = '' } }: Element): boolean =>
  /^(?:https?:)?\/\/(?:[\w-]+\.)?gravatar\.com\//i.test(url);

const isImage = (element: Element): boolean =>
  /^image/i.test(element.attributes.medium ?? element.attributes.type ?? '') && !isAvatar(element);

const widest = (images: Element[]): Element['attributes'] =>
  best(images, ({ attributes }) => [Number(attributes.width) || 0])?.attributes ?? {};

const widestOf = ({ all }: FeedItem): Element['attributes'] =>
  widest(all('media:thumbnail', (image) => !isAvatar(image)));

export const isTooSmall = (width = Infinity, height = Infinity): boolean =>
  width < LIMITS.thumbnailWidth || height < LIMITS.thumbnailHeight;

export const thumbnailLoc: FieldSpec<string> = {
  ...urlKind('mediaUrl', 'image', toDirectUrl),
  label: 'Thumbnail URL',
  hint: 'An image of at least 60 × 30 pixels, at an address that does not change.',
  required: true,
  warn: (_, __, { thumbnailWidth: width, thumbnailHeight: height }) =>
    isTooSmall(width, height) ? new Violation('smallThumbnail') : undefined,
  headers: ['thumbnail', 'thumbnail link', 'poster url', 'poster', 'image url', 'image'],
  example: 'https://www.example.com/bread.jpg',
  standIn: {
    from: ({ playerLoc }) => recognise(String(playerLoc))?.fields.thumbnailLoc,
    note: "There is no thumbnail, so the provider's own stands in.",
  },
  sitemap: sitemapTag('video:thumbnail_loc'),
  mrss: {
    read: (item) =>
      widestOf(item).url ??
      item.all('itunes:image')[0]?.attributes.href ??
      item.text('jwplayer:image') ??
      widest(item.attachments.filter(isImage)).url,
    content: (url, xml, { thumbnailWidth: width, thumbnailHeight: height }) =>
      xml.element('media:thumbnail', '', { url, width, height }),
  },
  jsonLd: (thumbnailUrl) => ({ thumbnailUrl }),
  openGraph: (url) => ({ 'og:image': url }),
};

const side = (name: 'width' | 'height'): FieldSpec<number> => ({
  ...sizeKind('pixels'),
  label: `Thumbnail ${name}`,
  hint: 'In pixels.',
  sitemap: null,
  mrss: { read: (item) => widestOf(item)[name] },
  jsonLd: null,
});

export const thumbnailWidth = side('width');
export const thumbnailHeight = side('height');
