import type { AppWithClient } from '../../outbound/client';
import { FetchError } from '../../outbound/errors';
import { checkVideo, fromJson, isRecord } from '../../shared';
import type { Field, LinkDetails, Recognised, Unchecked } from '../../shared';
import { toCandidate } from '../mend';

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

/** The values of an oEmbed reply that the rules accept, once mended. */
export function fieldsOfReply(reply: Record<string, unknown>): Unchecked {
  const given = Object.entries(OEMBED).filter(([, key]) =>
    /^(?:string|number)$/.test(typeof reply[key])
  );
  const text = Object.fromEntries(given.map(([field, key]) => [field, String(reply[key])]));
  const { values } = toCandidate({ where: 'link', text }, {});
  const { video } = checkVideo(values, {});
  return Object.fromEntries(Object.entries(values).filter(([field]) => field in video));
}

export interface Asked extends Pick<LinkDetails, 'fields' | 'failure'> {
  status?: number;
  /** How long the provider asks to be left alone. */
  pauseMs?: number;
}

async function fetchJson(
  { client, background }: AppWithClient,
  url: string,
  query: object,
  headers: Record<string, string>
): Promise<Asked & { reply?: Record<string, unknown> }> {
  const request = new URL(url);
  for (const [name, value] of Object.entries(query)) request.searchParams.set(name, value);
  try {
    const { status, body, header } = await client.get(request.href, {
      maxBytes: 2 ** 20,
      headers,
      signal: background.signal,
    });
    const reply = fromJson(body.toString());
    if (status === 200 && isRecord(reply)) return { fields: {}, status, reply };
    const pauseMs = status === 429 ? (Number(header('retry-after')) || 60) * 1000 : undefined;
    return {
      fields: {},
      status,
      pauseMs,
      failure: [401, 403, 404].includes(status) ? 'private' : 'badReply',
    };
  } catch (error) {
    if (error instanceof FetchError) return { fields: {}, failure: error.failure };
    throw error;
  }
}

interface YoutubeVideo {
  contentDetails?: { duration?: string };
  snippet?: { publishedAt?: string };
}

/** YouTube's oEmbed has neither duration nor date. */
async function askYoutubeApi(app: AppWithClient, id: string, key: string): Promise<Asked> {
  const query = { id, part: 'contentDetails,snippet' };
  const { reply, failure } = await fetchJson(app, app.settings.outbound.youtubeApiUrl, query, {
    'x-goog-api-key': key,
  });
  const [video] = (Array.isArray(reply?.items) ? reply.items : []) as (YoutubeVideo | undefined)[];
  const fields = fieldsOfReply({
    duration: video?.contentDetails?.duration,
    upload_date: video?.snippet?.publishedAt,
  });
  return { fields, failure: failure && 'badReply' };
}

/** What only the provider knows. With a failure, the fields are those that it gave before that. */
export async function askProvider(
  app: AppWithClient,
  { id, videoId, oembed, fields }: Recognised
): Promise<Asked> {
  if (!oembed) return { fields: {} };
  const { outbound, bases, youtubeApiKey } = app.settings;
  // Vimeo gives a small thumbnail unless asked, and tells of a video that is tied to a site only to that site.
  const player =
    id === 'dailymotion' &&
    (/\/player\/(\w+)\.html/.exec(fields.playerLoc ?? '')?.[1] ?? bases.dailymotionPlayer);
  const query = {
    url: oembed.watchUrl,
    format: 'json',
    ...(id === 'vimeo' && { width: 1280 }),
    ...(player && { player }),
  };
  const headers: Record<string, string> = bases.siteUrl ? { referer: `${bases.siteUrl}/` } : {};
  const { reply, ...asked } = await fetchJson(
    app,
    outbound.oembedEndpoints[id] ?? oembed.endpoint,
    query,
    headers
  );
  if (id === 'youtube' && asked.status === 401) return { ...asked, failure: 'notEmbeddable' };
  if (!reply) return asked;
  const more =
    id === 'youtube' && youtubeApiKey
      ? await askYoutubeApi(app, videoId, youtubeApiKey)
      : undefined;
  // Vimeo answers for a protected video too, but with nothing about it.
  return {
    ...asked,
    fields: { ...fieldsOfReply(reply), ...more?.fields },
    failure: reply.title ? more?.failure : 'private',
  };
}
