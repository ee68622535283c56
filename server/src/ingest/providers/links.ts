import type { AppWithClient } from '../../outbound/client';
import {
  embedUrlOf,
  extensionOf,
  isSigned,
  isWatchSite,
  mimeTypeOf,
  recognise,
  toDirectUrl,
  type LinkDetails,
} from '../../shared';
import { parseHtml } from '../../util/plain-text';
import { askProvider } from './oembed';

/** The address in embed code, and the element that has it. Any other text is an address itself. */
function linkIn(pasted: string): { link: string; element?: string } {
  let [link, element] = [pasted.trim(), ''];
  if (link.includes('<')) {
    parseHtml(link, {
      onopentag(name, { src }) {
        if (src && !element && /^(?:iframe|video|source)$/.test(name)) {
          [link, element] = [src.trim(), name];
        }
      },
    });
  }
  const isWhole = /^(?:\w+:\/\/|\/(?!\/))/.test(link);
  return { link: toDirectUrl(isWhole ? link : `https://${link.replace(/^\/\//, '')}`), element };
}

/** The fields that a pasted link gives. What follows from the link alone survives any failure. */
export async function describeLink(app: AppWithClient, pasted: string): Promise<LinkDetails> {
  const { link, element } = linkIn(pasted);
  const mimeType = isWatchSite(link) ? undefined : mimeTypeOf(extensionOf(link));
  const known = recognise(link);
  // A token opens only the address that it was made for, so no other is derived from it.
  if (known && !isSigned(link)) {
    const { fields, failure } = await askProvider(app, known);
    return { provider: known.name, fields: { ...known.fields, ...fields }, failure };
  }
  if (mimeType || element === 'video' || element === 'source') {
    return { fields: { contentLoc: link, mimeType } };
  }
  const playerLoc = embedUrlOf(link) ?? (element && !isWatchSite(link) ? link : undefined);
  if (playerLoc) return { fields: { playerLoc } };
  return { fields: {}, failure: isWatchSite(link) ? 'noPlayer' : 'unknownLink' };
}
