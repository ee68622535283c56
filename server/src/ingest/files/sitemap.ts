import { childrenOf, fieldsWith, type Element } from '../../shared';
import type { RawVideo } from '../types';

const READERS = fieldsWith(({ sitemap }) => sitemap?.read);

/** The videos of one `<url>`, in whatever order their tags stand. */
export const videosOfUrl = (url: Element): RawVideo[] =>
  childrenOf(url, 'video:video').map((video) => ({
    where: `line ${video.line}`,
    text: Object.fromEntries(READERS.map(([field, read]) => [field, read(video, url)])),
  }));
