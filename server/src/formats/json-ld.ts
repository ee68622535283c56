import type { VideoObject, WithContext } from 'schema-dts';

import { fieldsWith, type Site, type Video } from '../shared';

const WRITERS = fieldsWith(({ jsonLd }) => jsonLd);

/** `publishedAt` stands in for a missing publication date, which Google requires here. */
export function videoObject(
  given: Video,
  publishedAt: number,
  { language, ...site }: Site & { language?: string | null } = {}
): WithContext<VideoObject> {
  const video = { publicationDate: publishedAt, ...given };
  const object: WithContext<VideoObject> = {
    '@context': 'https://schema.org',
    '@type': 'VideoObject',
    inLanguage: language ?? undefined,
  };
  for (const [field, write] of WRITERS) {
    if (video[field] !== undefined) Object.assign(object, write(video[field], video, site));
  }
  return object;
}

/** JSON that is safe inside a script element. */
export const toScriptJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replaceAll('<', '\\u003c');
