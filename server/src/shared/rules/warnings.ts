import ipaddr from 'ipaddr.js';
import { parse } from 'tldts';

import { fieldsWith } from '../fields';
import { hostOf, isSigned, type Problem, type Video } from '../video';
import { linksOf } from './check';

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
  for (const { field, url } of linksOf(video)) {
    const host = hostOf(url);
    if (!isPublicHost(host)) warnings.push({ field, code: 'privateHost', values: { host } });
    if (isSigned(url)) warnings.push({ field, code: 'signedUrl' });
  }
  for (const [field, warn] of fieldsWith((spec) => spec.warn)) {
    const warning = video[field] === undefined ? undefined : warn(video[field], now, video);
    if (warning) warnings.push({ field, ...warning });
  }
  // Several URLs of one field may have the same fault.
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}
