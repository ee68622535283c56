import { toDocumentId } from '../../catalogue/table';
import type { App } from '../../settings';
import type { SourceProblem } from '../../shared/api';
import { FIELD_NAMES, isField } from '../../shared/fields';
import type { Source } from '../../shared/public-types';
import { checkVideo, mediaOf } from '../../shared/rules/check';
import { toStorable } from '../../shared/rules/storable';
import type { Problem } from '../../shared/video/messages';
import { shorten } from '../../shared/video/text';
import type { Unchecked, Video } from '../../shared/video/types';
import { isRecord } from '../../shared/video/values';
import { describeError } from '../../util/background';
import { combine } from '../../util/combine';
import { linkTo, toSourceEntry } from './entry-ref';
import { richTextsIn, toPlainDescription } from './rich-text';

export interface Entry extends Record<string, unknown> {
  documentId: string;
  locale: string;
  publishedAt?: string;
}

export interface Mapped {
  entry: Entry;
  sourceEntry: string;
  /** By the video's documentId. */
  videos: Map<string, { values: Unchecked; video: Video }>;
  problems: SourceProblem[];
}

const NO_VALUES = Object.fromEntries(FIELD_NAMES.map((field) => [field, null]));
// So that no setting changes which video a path is.
const ANY_BASES = { siteUrl: 'https://any.example', mediaUrl: 'https://any.example' };

async function callMapping({ strapi }: App, source: Source, entry: Entry): Promise<Unchecked[]> {
  const videos: unknown = await source.toVideos(entry);
  if (!Array.isArray(videos) || !videos.every(isRecord)) {
    throw new Error('toVideos must return an array of videos.');
  }
  const unknown = videos.flatMap(Object.keys).find((name) => !isField(name));
  if (unknown) throw new Error(`toVideos returned "${unknown}", which is not a field of a video.`);
  const richTexts = richTextsIn(strapi, source.uid, entry);
  return videos.map((video) => ({
    ...video,
    description: toPlainDescription(video.description, richTexts),
  }));
}

/** Never throws, and gives only videos that are sure to save: nothing here may block the entry. */
export async function mapEntry(app: App, source: Source, entry: Entry): Promise<Mapped> {
  const { uid } = source;
  const { documentId, locale } = entry;
  const mapped: Mapped = {
    entry,
    sourceEntry: toSourceEntry({ uid, documentId }),
    videos: new Map(),
    problems: [],
  };
  const report = (title: unknown, problems: Problem[], error?: string): void => {
    const name = [title, entry.title, entry.name, documentId].find(
      (text) => typeof text === 'string' && text
    );
    mapped.problems.push({
      ...linkTo(app.strapi, mapped.sourceEntry),
      locale,
      title: shorten(String(name), 100),
      problems,
      error,
    });
  };

  try {
    for (const fields of await callMapping(app, source, entry)) {
      const { valid, video, problems } = checkVideo(fields, app.settings.bases);
      const storable = toStorable(fields);
      const id = toDocumentId(
        `${mapped.sourceEntry} ${mediaOf(checkVideo(fields, ANY_BASES).video)}`
      );
      if (!valid || storable.problems.length) {
        report(fields.title, valid ? storable.problems : problems);
      } else if (mapped.videos.has(id)) {
        report(fields.title, [{ field: 'contentLoc', code: 'repeated' }]);
      } else mapped.videos.set(id, { video, values: combine(NO_VALUES, storable.values) });
    }
  } catch (error) {
    mapped.videos.clear();
    report(undefined, [], shorten(describeError(error), 500));
  }
  return mapped;
}
