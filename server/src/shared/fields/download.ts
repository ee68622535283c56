import { extensionOf, isPlaylist, mimeTypeOf, Violation, type Video } from '../video';
import { requireFile } from './file';
import { urlKind } from './kinds';
import { refusePage } from './page';
import type { FieldSpec } from './spec';

export const downloadLoc: FieldSpec<string> = {
  ...urlKind('mediaUrl', 'file', (url) =>
    isPlaylist(url) ? new Violation('fileIsPlaylist') : requireFile(url)
  ),
  label: 'Download URL',
  hint: 'The whole file, for partners who host it themselves. Only feeds that give downloads have it.',
  applies: (_, { hasDownloads }) => hasDownloads,
  conflict: (video) => refusePage(video.downloadLoc, video),
  sitemap: null,
  mrss: null,
  jsonLd: null,
};

export const hasWholeFile = ({ downloadLoc: own, contentLoc }: Partial<Video>): boolean =>
  Boolean(own ?? (contentLoc && !isPlaylist(contentLoc)));

/** The video as a feed of downloads gives it. What is known of its usual file is not true of this one. */
export function asDownload(video: Video): Video {
  const { downloadLoc: url } = video;
  if (!url || url === video.contentLoc) return video;
  const unknown = { fileSize: undefined, width: undefined, height: undefined };
  return { ...video, ...unknown, contentLoc: url, mimeType: mimeTypeOf(extensionOf(url)) };
}
