import { fieldsWith, type Video } from '../shared';

const WRITERS = fieldsWith(({ openGraph }) => openGraph);

export function openGraph(video: Video): { property: string; content: string }[] {
  const properties = WRITERS.flatMap(([field, write]) =>
    video[field] === undefined ? [] : Object.entries(write(video[field], video))
  );
  return [['og:type', 'video.other'] as const, ...properties].flatMap(([property, value = []]) =>
    [value].flat().map((item) => ({ property, content: String(item) }))
  );
}
