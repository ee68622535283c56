import { atomLinks, childOf, LIMITS, textOf, Violation, withoutFragment } from '../video';
import type { Element, Video } from '../video';
import { urlKind } from './kinds';
import type { FieldSpec } from './spec';

// An archive's path or a query may well hold a second address, but not right after a word or a comma.
const RUN_TOGETHER = /^[^?]*[^/?]https?:\/\//;

const { rule, ...kind } = urlKind('siteUrl', 'page', (url) => {
  if (RUN_TOGETHER.test(url)) return new Violation('twoUrls');
  return url.length < LIMITS.shortestPageUrl ? new Violation('urlTooShort') : url;
});

export function pageOf(item: Element): string | undefined {
  const guid = childOf(item, 'guid');
  const permalink = guid?.attributes.ispermalink !== 'false' && /^https?:/.test(textOf(guid) ?? '');
  return (
    textOf(childOf(item, 'link')) ??
    atomLinks(item, 'alternate')[0]?.attributes.href ??
    (permalink ? textOf(guid) : undefined)
  );
}

export const loc: FieldSpec<string> = {
  ...kind,
  label: 'Page URL',
  hint: 'The page of your site where people watch this video.',
  required: true,
  // A fragment is dropped, though one that stands alone is still no address.
  rule: (url, bases) =>
    rule(typeof url === 'string' ? url.replace(/(?<=\S)#[^]*/, '') : url, bases),
  headers: ['page', 'page link', 'landing page', 'watch page', 'permalink', 'link', 'url'],
  example: 'https://www.example.com/watch/bread',
  // Written once for all the videos of a page.
  sitemap: { read: (_, page) => page },
  mrss: { read: ({ element }) => pageOf(element), item: (url, xml) => xml.text('link', url) },
  jsonLd: (url) => ({ url }),
};

/** Neither the file nor the player may be the page itself. */
export const refusePage = (
  url: string | undefined,
  video: Partial<Video>
): Violation | undefined =>
  url && withoutFragment(url) === video.loc ? new Violation('sameAsPage') : undefined;
