import { LIMITS } from '../video';
import { sitemapTag, textKind } from './kinds';
import type { FieldSpec } from './spec';

export const title: FieldSpec<string> = {
  ...textKind(LIMITS.title, { shortens: true }),
  label: 'Title',
  hint: 'As it stands on the page.',
  required: true,
  headers: ['headline', 'name'],
  example: 'Baking bread',
  sitemap: sitemapTag('video:title'),
  mrss: {
    read: ({ text }) => text('media:title', 'title', 'atom:title'),
    item: (text, xml) => xml.text('title', text),
    content: (text, xml) => xml.text('media:title', text),
  },
  jsonLd: (name) => ({ name }),
  openGraph: (text) => ({ 'og:title': text }),
};

export const description: FieldSpec<string> = {
  ...textKind(LIMITS.description, { shortens: true }),
  label: 'Description',
  hint: 'Plain text that matches the page.',
  required: true,
  headers: ['summary', 'synopsis'],
  example: 'A loaf from start to finish.',
  standIn: { from: ({ title }) => title, note: 'There is no description, so the title stands in.' },
  sitemap: sitemapTag('video:description'),
  mrss: {
    read: ({ text }) =>
      text('media:description', 'description', 'atom:summary', 'atom:content', 'itunes:summary'),
    // RSS readers take this one as HTML.
    item: (text, xml) => xml.text('description', xml.escape(text)),
    content: (text, xml) => xml.text('media:description', text),
  },
  jsonLd: (description) => ({ description }),
  openGraph: (text) => ({ 'og:description': text }),
};

export const category: FieldSpec<string> = {
  ...textKind(LIMITS.category),
  label: 'Category',
  hint: 'For mRSS partners; Google ignores it.',
  headers: ['genre'],
  // Google has retired the tag, so it is only read.
  sitemap: { read: sitemapTag('video:category').read },
  mrss: {
    read: ({ text }) => text('media:category', 'category'),
    item: (text, xml) => xml.text('media:category', text),
  },
  jsonLd: (genre) => ({ genre }),
};
