import ipaddr from 'ipaddr.js';
import { parse } from 'tldts';

import { COUNTRIES } from './countries';
import { extensionOf, isReadByGoogle } from './file-types';
import type { Problem } from './messages';
import type { Video } from './types';
import { hostOf, URL_FIELDS, type UrlField } from './urls';

const SIGNED =
  /[?&](?:x-(?:amz|goog)-(?:signature|expires)|expires?|exp|policy|signature|sig|token|hdnts|__token__)=/i;
const UNLISTED = /^https?:\/\/player\.vimeo\.com\/.*[?&]h=/;
// These run a script that may well answer with a video.
const SCRIPT = /^(?:php|aspx?|ashx|jsp|cgi)$/;

export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');

export const isPublicAddress = (address: string): boolean =>
  ipaddr.process(address).range() === 'unicast';

function isPublicHost(host: string): boolean {
  const { isIp, isIcann, domain } = parse(host);
  return isIp ? isPublicAddress(withoutBrackets(host)) : Boolean(isIcann && domain);
}

/** What an editor should know, but which does not stop publishing. */
export function warningsOf(video: Partial<Video>, now: number): Problem[] {
  const warnings: Problem[] = [];
  if ((video.expirationDate ?? Infinity) <= now) {
    warnings.push({ field: 'expirationDate', code: 'expired' });
  } else if ((video.publicationDate ?? now) > now) {
    warnings.push({ field: 'publicationDate', code: 'scheduled' });
  }
  for (const field of Object.keys(URL_FIELDS) as UrlField[]) {
    const url = video[field];
    if (!url) continue;
    const host = hostOf(url);
    if (!isPublicHost(host)) warnings.push({ field, code: 'privateHost', values: { host } });
    if (SIGNED.test(url)) warnings.push({ field, code: 'signedUrl' });
  }
  if (UNLISTED.test(video.playerLoc ?? '')) warnings.push({ field: 'playerLoc', code: 'unlisted' });
  const extension = extensionOf(video.contentLoc ?? '');
  if (extension && !isReadByGoogle(extension) && !SCRIPT.test(extension)) {
    warnings.push({ field: 'contentLoc', code: 'unlistedFileType', values: { extension } });
  }
  const { restriction } = video;
  if (restriction?.relationship === 'deny' && restriction.countries.length === COUNTRIES.size) {
    warnings.push({ field: 'restriction', code: 'everyCountryDenied' });
  }
  return warnings;
}
