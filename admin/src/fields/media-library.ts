import { isPath, type Bases, type Unchecked } from '../../../server/src/shared';
import type { Asset } from '../strapi/media-library';
import { backendUrl } from '../strapi/paths';

const reachable = ({ url }: Asset): string => (isPath(url) ? backendUrl() + url : url);

/** A path survives a change of host, but needs the `mediaUrl` setting. */
const storable = (asset: Asset, bases?: Bases): string =>
  bases?.mediaUrl ? asset.url : reachable(asset);

export const thumbnailFields = (asset: Asset, bases?: Bases): Unchecked => ({
  thumbnailLoc: storable(asset, bases),
  thumbnailWidth: asset.width ?? null,
  thumbnailHeight: asset.height ?? null,
});

export const fileFields = (asset: Asset, bases?: Bases): Unchecked => ({
  contentLoc: storable(asset, bases),
  mimeType: asset.mime,
  fileSize: String(Math.round(asset.size * 1000)),
  width: asset.width ?? null,
  height: asset.height ?? null,
});

function readMetadata(url: string): Promise<Unchecked> {
  return new Promise((resolve) => {
    const video = Object.assign(document.createElement('video'), { preload: 'metadata', src: url });
    video.onerror = () => resolve({});
    video.onloadedmetadata = () =>
      resolve({
        width: video.videoWidth || undefined,
        height: video.videoHeight || undefined,
        duration: Number.isFinite(video.duration)
          ? Math.max(Math.round(video.duration), 1)
          : undefined,
      });
  });
}

/** The library keeps no video's dimensions, and rounds its size; the browser can read both. */
export async function measureFile(asset: Asset): Promise<Unchecked> {
  const url = reachable(asset);
  const head = isPath(asset.url)
    ? await fetch(url, { method: 'HEAD' }).catch(() => undefined)
    : undefined;
  return {
    fileSize: (head?.ok && head.headers.get('content-length')) || undefined,
    ...(await readMetadata(url)),
  };
}
