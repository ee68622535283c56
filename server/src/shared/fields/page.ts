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
  openGraph: (url) => ({ 'og:url': url }),
};

/** A page without these parameters of its query. The others stay as they are written. */
export function withoutParameters(page: string, goes: (name: string) => boolean): string {
  const at = page.indexOf('?');
  if (at < 0) return page;
  const kept = page
    .slice(at + 1)
    .split('&')
    .filter((parameter) => parameter && !goes(parameter.split('=')[0]));
  return page.slice(0, at) + (kept.length ? `?${kept.join('&')}` : '');
}

/** The page, starting at a second. */
export function pageAt(page: string, parameter: string, second: number | string): string {
  const rest = withoutParameters(page, (name) => name === parameter);
  return `${rest}${rest.includes('?') ? '&' : '?'}${parameter}=${second}`;
}

/** Neither the file nor the player may be the page itself. */
export const refusePage = (
  url: string | undefined,
  video: Partial<Video>
): Violation | undefined =>
  url && withoutFragment(url) === video.loc ? new Violation('sameAsPage') : undefined;
