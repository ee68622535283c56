import { parseDate, Violation, w3cDate, type Video } from '../video';
import { DATE, sitemapTag } from './kinds';
import type { FeedItem, FieldSpec, Xml } from './spec';

const partOf = ({ text }: FeedItem, name: string): string | undefined =>
  new RegExp(`\\b${name}\\s*=\\s*([^;\\n]+)`, 'i').exec(text('dcterms:valid') ?? '')?.[1];

/** The period's start is an embargo while it is still to come, and otherwise only the more exact. */
function dateOf(item: FeedItem): string | undefined {
  const start = partOf(item, 'start');
  const published = item.text('pubDate', 'atom:published', 'dc:date');
  if (!start || !published) return start ?? published;
  const [startsAt, publishedAt] = [start, published].map((text) => Number(parseDate(text)));
  const isEarlier = startsAt < publishedAt;
  const isPast = startsAt <= Date.now() && !(startsAt - publishedAt < 1000);
  return isEarlier || isPast ? published : start;
}

function writePeriod(xml: Xml, { publicationDate, expirationDate }: Video): string {
  const start = publicationDate === undefined ? '' : `start=${w3cDate(publicationDate)}; `;
  const end = expirationDate === undefined ? '' : `end=${w3cDate(expirationDate)}; `;
  return xml.text('dcterms:valid', `${start}${end}scheme=W3C-DTF`);
}

export const publicationDate: FieldSpec<number> = {
  ...DATE,
  label: 'Publication date',
  hint: 'Set when first published. A future date holds the video back.',
  warn: (date, now, { expirationDate = Infinity }) =>
    date > now && expirationDate > now ? new Violation('scheduled') : undefined,
  headers: [
    'pubDate',
    'publish date',
    'published',
    'published at',
    'publish time',
    'publish timestamp',
    'date published',
    'release date',
    'upload date',
    'uploaded',
  ],
  example: '2024-01-31',
  sitemap: sitemapTag('video:publication_date', w3cDate),
  mrss: {
    read: dateOf,
    item: (date, xml, video) =>
      xml.text('pubDate', new Date(date).toUTCString()) + writePeriod(xml, video),
  },
  jsonLd: (date) => ({ uploadDate: w3cDate(date) }),
  openGraph: (date) => ({ 'video:release_date': w3cDate(date) }),
};

export const expirationDate: FieldSpec<number> = {
  ...DATE,
  label: 'Expiration date',
  hint: 'From then on, the video is in no feed.',
  headers: ['expiry date', 'expiry', 'expiration', 'expires', 'expires at', 'available until'],
  conflict: ({ publicationDate = -Infinity, expirationDate = Infinity }) =>
    expirationDate <= publicationDate ? new Violation('expiresFirst') : undefined,
  warn: (date, now) => (date <= now ? new Violation('expired') : undefined),
  sitemap: sitemapTag('video:expiration_date', w3cDate),
  mrss: {
    // A period in another form is passed on, to be reported as unreadable.
    read: (item) =>
      partOf(item, 'end') ?? (partOf(item, 'start') ? undefined : item.text('dcterms:valid')),
    item: (_, xml, video) => (video.publicationDate === undefined ? writePeriod(xml, video) : ''),
  },
  jsonLd: (date) => ({ expires: w3cDate(date) }),
};
