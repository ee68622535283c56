import { imageMeta } from 'image-meta';

import type { Thumbnail } from '../api';
import { FetchError, type Client } from './client';

const MAX_BYTES = 8 * 2 ** 20;

/** The thumbnail formats that Google reads. */
const IMAGE_TYPES = new Map(
  Object.entries({
    avif: 'image/avif',
    bmp: 'image/bmp',
    gif: 'image/gif',
    jpg: 'image/jpeg',
    png: 'image/png',
    svg: 'image/svg+xml',
    webp: 'image/webp',
  })
);

export interface Image {
  mimeType: string;
  width?: number;
  height?: number;
}

/** Goes by the bytes, not by what the server calls them. */
export function readImage(bytes: Buffer): Image | undefined {
  try {
    const { type = '', width, height } = imageMeta(bytes);
    const mimeType = IMAGE_TYPES.get(type);
    return mimeType ? { mimeType, width, height } : undefined;
  } catch {
    return undefined;
  }
}

/** As a data URL, which the admin panel's content security policy already allows. */
export async function fetchThumbnail(client: Client, url: string): Promise<Thumbnail | null> {
  try {
    const { status, body } = await client.get(url, { maxBytes: MAX_BYTES });
    const image = status === 200 && readImage(body);
    return image ? { dataUrl: `data:${image.mimeType};base64,${body.toString('base64')}` } : null;
  } catch (error) {
    if (error instanceof FetchError) return null;
    throw error;
  }
}
