import { childOf, childrenOf, fieldsWith, textOf, type Element } from '../../shared';
import type { RawVideo } from '../types';

const READERS = fieldsWith(({ sitemap }) => sitemap?.read);

/** The videos of one `<url>`, in whatever order their tags stand. */
export function* videosOfUrl(url: Element): Generator<RawVideo> {
  const page = textOf(childOf(url, 'loc'));
  for (const video of childrenOf(url, 'video:video')) {
    const text = Object.fromEntries(READERS.map(([field, read]) => [field, read(video, page)]));
    yield { where: `line ${video.line}`, text };
  }
}
