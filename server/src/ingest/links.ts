import { FetchError, type Client } from '../outbound/client';
import type { Settings } from '../settings';
import type { LinkDetails } from '../shared/api';
import { FIELD_NAMES } from '../shared/fields';
import { readField } from '../shared/rules/check';
import { parseDate } from '../shared/video/dates';
import { extensionOf, mimeTypeOf } from '../shared/video/file-types';
import { LIMITS } from '../shared/video/limits';
import { Violation } from '../shared/video/messages';
import { recognise, type Recognised } from '../shared/video/providers';
import { shorten } from '../shared/video/text';
import type { Unchecked } from '../shared/video/types';
import { fromJson, isRecord } from '../shared/video/values';
import { toPlainText } from '../util/plain-text';

const text = (value: unknown, limit: number): string | undefined =>
  typeof value === 'string' ? shorten(toPlainText(value).trim(), limit) : undefined;

function fieldsOf(reply: Record<string, unknown>): Unchecked {
  const date = parseDate(String(reply.upload_date));
  return {
    title: text(reply.title, LIMITS.title),
    description: text(reply.description, LIMITS.description),
    uploader: text(reply.author_name, LIMITS.uploader),
    thumbnailLoc: reply.thumbnail_url,
    thumbnailWidth: reply.thumbnail_width,
    thumbnailHeight: reply.thumbnail_height,
    duration: Math.round(Number(reply.duration)),
    publicationDate: date instanceof Date ? date.toISOString() : undefined,
  };
}

const keepValid = (fields: Unchecked): Unchecked =>
  Object.fromEntries(
    FIELD_NAMES.flatMap((field) => {
      const value = readField(field, fields[field], {});
      return value === undefined || value instanceof Violation ? [] : [[field, fields[field]]];
    })
  );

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
    return { fields: keepValid(fieldsOf(reply)), failure: reply.title ? undefined : 'private' };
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
