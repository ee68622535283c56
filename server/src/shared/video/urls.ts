import { LIMITS } from './limits';
import { Violation } from './messages';
import type { Base, Bases } from './types';

const PATH = /^\/(?![/\\])/;
const WITH_HOST = /^([a-z][a-z\d+.-]*):\/\/[^/\\]/i;
const HOST = /^(?:[a-z\d_.-]+|\[[a-f\d:]+\])$/;
// What the URL standard lets through and RFC 3986, which the XSD follows, does not.
const UNSAFE = /%(?![\da-f]{2})|[[\]{}|\\^`]/gi;

// Most URLs are as the parser would give them, and this tells so far sooner.
const PLAIN = /^https?:\/\/(?!.*xn--)(?:[a-z\d-]+\.)+[a-z]+(?:\/(?!\.)[\w.~-]*)+(?:\?[\w.~=&-]+)?$/;

export const isPath = (text: string): boolean => PATH.test(text);

export function parseUrl(text: string, base?: string): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

const encodeUnsafe = (text: string): string => text.replace(UNSAFE, encodeURIComponent);

/** The absolute, once-encoded form of a URL or path. */
export function resolveUrl(text: string, setting: Base, bases: Bases): string | Violation {
  if (text.length <= LIMITS.url && PLAIN.test(text)) return text;
  if (/\shttps?:\/\//i.test(text)) return new Violation('twoUrls');
  if (isPath(text) && !bases[setting]) return new Violation('urlNeedsBase', { setting });
  const absolute = isPath(text) ? bases[setting] + text : text;
  const scheme = WITH_HOST.exec(absolute)?.[1].toLowerCase();
  if (!scheme) return new Violation(text.startsWith('<') ? 'embedCode' : 'notUrl');
  if (scheme !== 'https' && scheme !== 'http' && (scheme !== 'ftp' || setting !== 'mediaUrl')) {
    return new Violation('urlScheme', { scheme: `${scheme}://` });
  }
  const url = parseUrl(absolute);
  if (!url || !HOST.test(url.hostname)) return new Violation('notUrl');
  if (url.username || url.password) return new Violation('urlCredentials');

  const fragment = url.hash ? `#${url.hash.slice(1).replaceAll('#', '%23')}` : '';
  const page = withoutFragment(url.href);
  const pathStart = page.indexOf('/', scheme.length + 3);
  const resolved = page.slice(0, pathStart) + encodeUnsafe(page.slice(pathStart) + fragment);
  return resolved.length > LIMITS.url
    ? new Violation('urlTooLong', { length: resolved.length, limit: LIMITS.url })
    : resolved;
}

export function withoutFragment(url: string): string {
  const at = url.indexOf('#');
  return at < 0 ? url : url.slice(0, at);
}

const SIGNED =
  /[?&](?:x-(?:amz|goog)-(?:signature|expires)|expires?|exp|policy|signature|sig|(?:playback-)?token|hdnts|hmac|__token__)=/i;
// These go with a signature, at S3, CloudFront, Google Cloud, Azure, Akamai, Bunny and nginx.
const OF_SIGNATURE =
  /^(?:x-(?:amz|goog)-[\w-]+|expires?|exp|policy|signature|sig|token(?:_\w+)?|hdnts|hmac|__token__|key-pair-id|keyname|awsaccesskeyid|googleaccessid|s[eprtv]|spr|sk[a-z]{1,3}|md5|hash)=/i;

export const isSigned = (url: string): boolean => SIGNED.test(url);

/** Some tokens, such as Firebase's, are for good. These name their end, or are a JWT. */
export const willExpire = (url: string): boolean =>
  /[?&](?:(?:x-(?:amz|goog)-)?expires?=|(?:exp|policy|se|hdnts|__token__)=|token=eyJ)/i.test(url);

export function withoutSignature(url: string): string {
  if (!isSigned(url)) return url;
  const [path, ...query] = withoutFragment(url).split(/[?&]/);
  const kept = query.filter((parameter) => !OF_SIGNATURE.test(parameter));
  return kept.length ? `${path}?${kept.join('&')}` : path;
}

/** For reports and alerts, which more people read than know the settings. */
export const withoutSecrets = (url: string): string =>
  url
    .replace(/(?<=^\w+:\/\/)[^/]*@/, '')
    .replace(/([?&][^=&?]{0,40}(?:token|key|secret|sig|pass|auth)[^=&?]{0,40}=)[^&]*/gi, '$1…');

/** The path and query of a resolved URL: the part that no setting changes. */
export const pathOf = (url: string): string => url.slice(url.indexOf('/', url.indexOf('//') + 2));

export const hostOf = (url: string): string => new URL(url).hostname;

/** Stands in for the settings where a result must not depend on them. Stored ids are made with it. */
export const ANY_SITE = 'https://any.example';
export const ANY_BASES: Bases = { siteUrl: ANY_SITE, mediaUrl: ANY_SITE };
