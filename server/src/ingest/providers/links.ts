import type { AppWithClient } from '../../outbound/client';
import { extensionOf, mimeTypeOf, recognise, type LinkDetails } from '../../shared';
import { askProvider } from './oembed';

/** The fields that a pasted link gives. What follows from the link alone survives any failure. */
export async function describeLink(app: AppWithClient, link: string): Promise<LinkDetails> {
  const known = recognise(link);
  if (!known) {
    const mimeType = mimeTypeOf(extensionOf(link));
    return mimeType
      ? { fields: { contentLoc: link, mimeType } }
      : { fields: {}, failure: 'unknownLink' };
  }
  const { fields, failure } = await askProvider(app, known);
  return { provider: known.name, fields: { ...known.fields, ...fields }, failure };
}
