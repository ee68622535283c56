import { toEmbedUrl, Violation } from '../video';
import { sitemapTag, urlKind } from './kinds';
import { refusePage } from './page';
import type { FieldSpec } from './spec';

const UNLISTED = /^https?:\/\/player\.vimeo\.com\/.*[?&]h=/;

export const playerLoc: FieldSpec<string> = {
  ...urlKind('siteUrl', 'player', toEmbedUrl),
  label: 'Player URL',
  hint: 'The address of the embedded player. A YouTube or Vimeo link works too.',
  conflict: (video) => refusePage(video.playerLoc, video),
  warn: (url) => (UNLISTED.test(url) ? new Violation('unlisted') : undefined),
  headers: ['player', 'embed url'],
  sitemap: sitemapTag('video:player_loc'),
  mrss: {
    read: ({ all }) => all('media:player')[0]?.attributes.url,
    content: (url, xml) => xml.element('media:player', '', { url }),
  },
  jsonLd: (embedUrl) => ({ embedUrl }),
};
