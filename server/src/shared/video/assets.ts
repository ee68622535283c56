import { isPath, isSigned, parseUrl, withoutSignature, ANY_SITE } from './urls';
import type { Bases, Unchecked } from './types';

/* Files of Strapi's media library, which a video knows by their URLs alone. */

export interface Asset {
  url: string;
  name?: string;
  mime?: string | null;
  /** In kilobytes, to two decimals. */
  size?: number | null;
  width?: number | null;
  height?: number | null;
}

export const ASSET_FIELDS = ['contentLoc', 'thumbnailLoc'] as const;

export type AssetField = (typeof ASSET_FIELDS)[number];

/** The fields that describe the file of `field`. Null where the library does not know. */
export const factsOf = (
  field: AssetField,
  { mime, size, width, height }: Partial<Asset>
): Unchecked =>
  field === 'thumbnailLoc'
    ? { thumbnailWidth: width ?? null, thumbnailHeight: height ?? null }
    : {
        mimeType: mime ?? null,
        fileSize: size ? String(Math.round(size * 1000)) : null,
        width: width ?? null,
        height: height ?? null,
      };

export const withoutQuery = (url: string): string => url.split(/[?#]/, 1)[0];

export function fileNameOf(url: string): string {
  const path = withoutQuery(url);
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Strapi ends the name of each upload in ten random digits. */
export const hasLibraryName = (url: string): boolean =>
  /_[\da-f]{10}(?:\.\w{1,10})?$/.test(withoutQuery(url));

const isLoopback = ({ hostname }: URL): boolean =>
  /^(?:localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);

/** The same for every URL of one asset: with a name of Strapi's, on any host, as behind a CDN. */
export function assetKeyOf(url: string, { mediaUrl }: Bases): string {
  if (hasLibraryName(url)) return fileNameOf(url);
  const own = mediaUrl && url.startsWith(`${mediaUrl}/`) ? url.slice(mediaUrl.length) : url;
  const parsed = parseUrl(own, ANY_SITE);
  return !parsed ? url : (isPath(own) || isLoopback(parsed) ? '' : parsed.host) + parsed.pathname;
}

/** The path of an upload whose URL is at an address that the media library no longer has, or on the editor's own machine. */
export function pathOfUpload(
  url: string,
  { mediaUrl }: Bases,
  formerUrls: string[]
): string | undefined {
  if (!mediaUrl || url.startsWith(`${mediaUrl}/`)) return undefined;
  const former = formerUrls.find((base) => url.startsWith(`${base}/uploads/`));
  if (former) return url.slice(former.length);
  const parsed = hasLibraryName(url) ? parseUrl(url) : undefined;
  return parsed && isLoopback(parsed) && parsed.pathname.startsWith('/uploads/')
    ? parsed.pathname
    : undefined;
}

/** A private bucket signs each URL anew, for minutes or days. */
export const withoutExpiringSignature = (url: string): string =>
  isSigned(url) && (hasLibraryName(url) || /[?&]x-(?:amz|goog)-/i.test(url))
    ? withoutSignature(url)
    : url;
