import { fieldsWith, SITEMAP_ORDER, w3cDate, type Video } from '../shared';
import { documentFrame, NAMESPACES, writeFields, xml } from './xml';

const WRITERS = fieldsWith(({ sitemap }) => sitemap?.write, SITEMAP_ORDER);

export const sitemapVideo = (video: Video): string =>
  xml.element('video:video', writeFields(WRITERS, video));

export const sitemapUrl = (page: string, videosMarkup: string): string =>
  `${xml.element('url', xml.text('loc', page) + videosMarkup)}\n`;

export const URLSET = documentFrame('urlset', {
  xmlns: NAMESPACES.sitemap,
  'xmlns:video': NAMESPACES.video,
});

const INDEX = documentFrame('sitemapindex', { xmlns: NAMESPACES.sitemap });

export const sitemapIndex = (files: { url: string; lastmod: number }[]): string =>
  INDEX.head +
  files
    .map((file) => xml.text('loc', file.url) + xml.text('lastmod', w3cDate(file.lastmod)))
    .map((markup) => `${xml.element('sitemap', markup)}\n`)
    .join('') +
  INDEX.tail;
