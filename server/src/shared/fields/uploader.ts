import { getDomain } from 'tldts';

import { childOf, hostOf, LIMITS, textOf, Violation, type Element } from '../video';
import { sitemapTag, textKind, urlKind } from './kinds';
import type { FieldSpec } from './spec';

const isAuthor = ({ attributes }: Element): boolean =>
  /^(?:author|uploader|owner)$/.test(attributes.role ?? '');

export const uploader: FieldSpec<string> = {
  ...textKind(LIMITS.uploader),
  label: 'Uploader',
  headers: ['credit', 'author', 'creator', 'channel title'],
  sitemap: {
    ...sitemapTag('video:uploader'),
    write: (name, xml, video) => xml.text('video:uploader', name, { info: video.uploaderInfo }),
  },
  mrss: {
    read: ({ all, element, text }) =>
      textOf(all('media:credit', isAuthor)[0]) ??
      textOf(childOf(childOf(element, 'atom:author'), 'atom:name')) ??
      text('dc:creator', 'itunes:author'),
    item: (name, xml) =>
      xml.text('media:credit', name, { role: 'author' }) + xml.text('dc:creator', name),
  },
  jsonLd: (name, video) => ({ author: { '@type': 'Person', name, url: video.uploaderInfo } }),
};

export const uploaderInfo: FieldSpec<string> = {
  ...urlKind('siteUrl'),
  label: 'Uploader page URL',
  hint: 'On the same domain as the page.',
  conflict({ uploaderInfo: url, loc }, isMissing) {
    if (url && isMissing('uploader')) return new Violation('needsUploader');
    if (!url || !loc) return undefined;
    const domain = getDomain(hostOf(loc), { allowPrivateDomains: true }) ?? hostOf(loc);
    const isOnDomain = `.${hostOf(url)}`.endsWith(`.${domain}`);
    return isOnDomain ? undefined : new Violation('otherDomain', { domain });
  },
  // Written with the uploader.
  sitemap: { read: (video) => childOf(video, 'video:uploader')?.attributes.info },
  mrss: null,
  jsonLd: null,
};
