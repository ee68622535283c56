import type { Core } from '@strapi/strapi';

import { isField, isRecord, recognise, type Source, type Unchecked } from '../../shared';
import { withinTime } from '../../util/background';
import { toPlainDescription } from './rich-text';
import { valuesIn } from './schema';
import type { Entry, Findings, Given } from './types';

const LONGEST_CALL_MS = 30_000;

/** Throws what `toVideos` throws, and when it returns anything but videos. */
export async function callMapping(
  strapi: Core.Strapi,
  source: Source,
  entry: Entry
): Promise<Findings> {
  const videos: unknown = await withinTime(
    LONGEST_CALL_MS,
    Promise.resolve(source.toVideos(entry))
  );
  if (!Array.isArray(videos) || !videos.every(isRecord)) {
    throw new Error('toVideos must return an array of videos.');
  }
  const unknown = videos.flatMap(Object.keys).find((name) => !isField(name));
  if (unknown) throw new Error(`toVideos returned "${unknown}", which is not a field of a video.`);

  const richTexts = [...valuesIn(strapi, source.uid, entry)].flatMap(([{ type }, value]) =>
    type === 'richtext' ? String(value).trim() || [] : []
  );
  // Every clip of an article may have its whole body as the description.
  const given = new Set(videos.map(({ description }) => description));
  const plain = new Map([...given].map((text) => [text, toPlainDescription(text, richTexts)]));

  function toGiven(video: Unchecked): Given {
    const link = recognise(
      String(video.playerLoc || video.contentLoc)
        .trim()
        .replace(/^\/\//, 'https://')
    );
    const thumbnailLoc = link?.fields.thumbnailLoc;
    return {
      own: { ...video, description: plain.get(video.description) },
      fallback: { thumbnailLoc },
      // The mapping has the last word, so a provider is asked only for a video that needs it.
      link: link?.oembed && !video.thumbnailLoc && !thumbnailLoc ? link : undefined,
    };
  }
  return { videos: videos.map(toGiven), problems: [] };
}
