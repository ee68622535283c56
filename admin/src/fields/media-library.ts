import { isPath } from '../../../server/src/shared';
import type { Asset, Unchecked } from '../../../server/src/shared';
import { backendUrl } from '../strapi/paths';

const reachable = ({ url }: Asset): string => (isPath(url) ? backendUrl() + url : url);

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
