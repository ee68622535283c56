import { FetchError, type Client } from '../outbound/client';
import type { Settings } from '../settings';
import { checkVideo, extensionOf, fromJson, isRecord, mimeTypeOf, recognise } from '../shared';
import type { Field, LinkDetails, Recognised, Unchecked } from '../shared';
import { toCandidate } from './mend';

const OEMBED: Partial<Record<Field, string>> = {
  title: 'title',
  description: 'description',
  uploader: 'author_name',
  thumbnailLoc: 'thumbnail_url',
  thumbnailWidth: 'thumbnail_width',
  thumbnailHeight: 'thumbnail_height',
  duration: 'duration',
  publicationDate: 'upload_date',
};

/** The values of a reply that the rules accept, once mended. */
function fieldsOf(reply: Record<string, unknown>): Unchecked {
  const given = Object.entries(OEMBED).filter(([, key]) =>
    /^(?:string|number)$/.test(typeof reply[key])
  );
  const text = Object.fromEntries(given.map(([field, key]) => [field, String(reply[key])]));
  const { values } = toCandidate({ where: 'link', text }, {});
  const { video } = checkVideo(values, {});
  return Object.fromEntries(Object.entries(values).filter(([field]) => field in video));
}

async function askProvider(
  client: Client,
  { endpoint, watchUrl }: NonNullable<Recognised['oembed']>
): Promise<LinkDetails> {
  try {
    const request = new URL(endpoint);
    request.searchParams.set('url', watchUrl);
    request.searchParams.set('format', 'json');
    const { status, body } = await client.get(request.href, { maxBytes: 2 ** 20 });
    if ([401, 403, 404].includes(status)) return { fields: {}, failure: 'private' };
    const reply = fromJson(body.toString());
    if (status !== 200 || !isRecord(reply)) return { fields: {}, failure: 'badReply' };
    // Vimeo answers for a protected video too, but with nothing about it.
    return { fields: fieldsOf(reply), failure: reply.title ? undefined : 'private' };
  } catch (error) {
    if (error instanceof FetchError) return { fields: {}, failure: error.failure };
    throw error;
  }
}

/** The fields that a pasted link gives. What follows from the link alone survives any failure. */
export async function describeLink(
  client: Client,
  settings: Settings,
  link: string
): Promise<LinkDetails> {
  const known = recognise(link);
  if (!known) {
    const mimeType = mimeTypeOf(extensionOf(link));
    return mimeType
      ? { fields: { contentLoc: link, mimeType } }
      : { fields: {}, failure: 'unknownLink' };
  }
  const { id, name, fields, oembed } = known;
  const endpoint = settings.outbound.oembedEndpoints[id];
  const asked =
    oembed && (await askProvider(client, { ...oembed, endpoint: endpoint ?? oembed.endpoint }));
  return { provider: name, fields: { ...fields, ...asked?.fields }, failure: asked?.failure };
}
