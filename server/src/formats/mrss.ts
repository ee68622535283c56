import { LIMITS } from '../shared/video/limits';
import type { Price, Video } from '../shared/video/types';
import {
  documentFrame,
  element,
  escapeText,
  GENERATOR,
  NAMESPACES,
  textElement,
  w3cDate,
} from './xml';

const channel = element('channel');
const item = element('item');
const title = textElement('title');
const link = textElement('link');
const description = textElement('description');
const generator = textElement('generator');
const guid = textElement('guid');
const pubDate = textElement('pubDate');
const enclosure = element('enclosure');
const atomLink = element('atom:link');
const content = element('media:content');
const player = element('media:player');
const mediaTitle = textElement('media:title');
const mediaDescription = textElement('media:description');
const thumbnail = element('media:thumbnail');
const price = element('media:price');
const restriction = textElement('media:restriction');
const audience = textElement('media:rating');
const credit = textElement('media:credit');
const keywords = textElement('media:keywords');
const category = textElement('media:category');
const community = element('media:community');
const starRating = element('media:starRating');
const statistics = element('media:statistics');
const valid = textElement('dcterms:valid');
const kind = textElement('dcterms:type');

export const UNKNOWN_FILE_TYPE = 'application/octet-stream';

function pricesOf({ prices = [], requiresSubscription }: Video): Price[] {
  const implied = requiresSubscription && !prices.some(({ type }) => type === 'subscription');
  return implied ? [...prices, { type: 'subscription' }] : prices;
}

function periodOf({ publicationDate, expirationDate }: Video): string | undefined {
  const start = publicationDate === undefined ? '' : `start=${w3cDate(publicationDate)}; `;
  const end = expirationDate === undefined ? '' : `end=${w3cDate(expirationDate)}; `;
  return start || end ? `${start}${end}scheme=W3C-DTF` : undefined;
}

function communityOf({ rating, viewCount }: Video): string {
  const markup =
    (rating === undefined ? '' : starRating('', { average: rating, min: 0, max: LIMITS.rating })) +
    (viewCount === undefined ? '' : statistics('', { views: viewCount }));
  return markup && community(markup);
}

const contentOf = (video: Video): string =>
  content(
    (video.playerLoc ? player('', { url: video.playerLoc }) : '') +
      mediaTitle(video.title) +
      mediaDescription(video.description) +
      thumbnail('', {
        url: video.thumbnailLoc,
        width: video.thumbnailWidth,
        height: video.thumbnailHeight,
      }) +
      pricesOf(video)
        .map(({ type, amount, currency }) => price('', { type, price: amount, currency }))
        .join(''),
    {
      url: video.contentLoc,
      type: video.mimeType,
      medium: 'video',
      fileSize: video.fileSize,
      duration: video.duration,
      width: video.width,
      height: video.height,
    }
  );

export function mrssItem(video: Video, id: string): string {
  const { contentLoc, publicationDate, familyFriendly } = video;
  const markup =
    title(video.title) +
    link(video.loc) +
    // RSS readers take this one as HTML.
    description(escapeText(video.description)) +
    guid(id, { isPermaLink: 'false' }) +
    (publicationDate === undefined ? '' : pubDate(new Date(publicationDate).toUTCString())) +
    (contentLoc
      ? enclosure('', {
          url: contentLoc,
          length: video.fileSize ?? 0,
          type: video.mimeType ?? UNKNOWN_FILE_TYPE,
        })
      : '') +
    contentOf(video) +
    restriction(video.restriction?.countries.join(' ').toLowerCase(), {
      relationship: video.restriction?.relationship,
      type: 'country',
    }) +
    (familyFriendly === undefined
      ? ''
      : audience(familyFriendly ? 'nonadult' : 'adult', { scheme: 'urn:simple' })) +
    credit(video.uploader, { role: 'author' }) +
    // The comma separates keywords and has no escape.
    keywords(video.tags?.map((tag) => tag.replace(/\s*,\s*/g, ' ').trim()).join(', ')) +
    category(video.category) +
    communityOf(video) +
    valid(periodOf(video)) +
    (video.live ? kind('live-video') : '');
  return `${item(markup)}\n`;
}

const RSS = documentFrame('rss', {
  version: '2.0',
  'xmlns:media': NAMESPACES.media,
  'xmlns:dcterms': NAMESPACES.dcterms,
  'xmlns:atom': NAMESPACES.atom,
});

export interface Channel {
  title: string;
  description: string;
  link: string;
  self: string;
  next?: string;
}

const pageLink = (rel: string, href: string | undefined): string =>
  href ? atomLink('', { rel, href, type: 'application/rss+xml' }) : '';

export const mrssPage = (about: Channel, itemsMarkup: string): string =>
  RSS.head +
  channel(
    title(about.title) +
      link(about.link) +
      description(about.description) +
      generator(GENERATOR) +
      pageLink('self', about.self) +
      pageLink('next', about.next) +
      `\n${itemsMarkup}`
  ) +
  RSS.tail;
