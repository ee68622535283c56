import { toDocumentId } from '../../catalogue/table';
import type { App } from '../../settings';
import { ANY_BASES, checkVideo, isField, isRecord, mediaOf } from '../../shared';
import type { Source, Unchecked } from '../../shared';
import { toCandidate } from '../mend';
import type { Placed } from '../types';
import { toSourceEntry } from './entry-ref';
import { richTextsIn, toPlainDescription } from './rich-text';

export interface Entry extends Record<string, unknown> {
  documentId: string;
  locale: string;
  publishedAt?: string;
}

/** Known by its entry and its media. No setting changes which video a path is. */
function documentIdFor(entry: string, given: Unchecked, mended: Unchecked): string {
  const media = (values: Unchecked): unknown => mediaOf(checkVideo(values, ANY_BASES).video);
  return toDocumentId(`${entry} ${media(given) ?? media(mended)}`);
}

/** Throws what `toVideos` throws, and when it returns anything but videos. */
export async function candidatesOf(
  { strapi, settings }: App,
  source: Source,
  entry: Entry
): Promise<Placed[]> {
  const videos: unknown = await source.toVideos(entry);
  if (!Array.isArray(videos) || !videos.every(isRecord)) {
    throw new Error('toVideos must return an array of videos.');
  }
  const unknown = videos.flatMap(Object.keys).find((name) => !isField(name));
  if (unknown) throw new Error(`toVideos returned "${unknown}", which is not a field of a video.`);

  const richTexts = richTextsIn(strapi, source.uid, entry);
  const where = toSourceEntry({ uid: source.uid, documentId: entry.documentId });
  return videos.map((video) => {
    const values = { ...video, description: toPlainDescription(video.description, richTexts) };
    const candidate = toCandidate({ where, text: {}, values, isExact: true }, settings.bases);
    return {
      ...candidate,

      documentId: documentIdFor(where, values, candidate.values),
      locale: entry.locale,
      source: { entry: where, publishedAt: entry.publishedAt },
    };
  });
}
