import { fieldsWith, w3cDate, type Attributes, type Video } from '../shared';
import { documentFrame, GENERATOR, NAMESPACES, writeFields, xml } from './xml';

const IN_ITEM = fieldsWith(({ mrss }) => mrss?.item);
const IN_CONTENT = fieldsWith(({ mrss }) => mrss?.content);
const IN_COMMUNITY = fieldsWith(({ mrss }) => mrss?.community);
const ATTRIBUTES = fieldsWith(({ mrss }) => mrss?.attribute);

const stamped = (guid: string, modified: number): string =>
  xml.text('guid', guid, { isPermaLink: 'false' }) +
  xml.text('dcterms:modified', w3cDate(modified));

export function mrssItem(video: Video, guid: string, modified: number): string {
  const attributes: Attributes = { medium: 'video' };
  for (const [field, name] of ATTRIBUTES) attributes[name] = video[field] as string | number;
  const community = writeFields(IN_COMMUNITY, video);
  const markup =
    stamped(guid, modified) +
    writeFields(IN_ITEM, video) +
    xml.element('media:content', writeFields(IN_CONTENT, video), attributes) +
    (community && xml.element('media:community', community));
  return `${xml.element('item', markup)}\n`;
}

export interface Notice {
  guid: string;
  title: string;
  link: string;
  end: number;
  modified: number;
}

/** Tells a partner to take a video down. */
export function mrssNotice({ guid, title, link, end, modified }: Notice): string {
  const markup =
    stamped(guid, modified) +
    xml.text('link', link) +
    xml.text('title', title) +
    xml.text('dcterms:valid', `end=${w3cDate(end)}; scheme=W3C-DTF`) +
    xml.element('media:status', '', { state: 'deleted' });
  return `${xml.element('item', markup)}\n`;
}

const RSS = documentFrame('rss', {
  version: '2.0',
  'xmlns:media': NAMESPACES.media,
  'xmlns:dcterms': NAMESPACES.dcterms,
  'xmlns:dc': NAMESPACES.dc,
  'xmlns:atom': NAMESPACES.atom,
});

export interface Channel {
  title: string;
  description: string;
  language?: string;
  link: string;
  self: string;
  next?: string;
}

const pageLink = (rel: string, href: string | undefined): string =>
  href ? xml.element('atom:link', '', { rel, href, type: 'application/rss+xml' }) : '';

export const mrssPage = (about: Channel, itemsMarkup: string): string =>
  RSS.head +
  xml.element(
    'channel',
    xml.text('title', about.title) +
      xml.text('link', about.link) +
      xml.text('description', about.description) +
      (about.language ? xml.text('language', about.language) : '') +
      xml.text('generator', GENERATOR) +
      pageLink('self', about.self) +
      pageLink('next', about.next) +
      `\n${itemsMarkup}`
  ) +
  RSS.tail;
