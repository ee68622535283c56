import probe, { type ProbeResult } from 'probe-image-size';

import type { Thumbnail } from '../shared';
import type { Client } from './client';
import { FetchError } from './errors';

export const MOST_IMAGE_BYTES = 8 * 2 ** 20;

/** The thumbnail formats that Google reads. */
const IMAGE_TYPES = ['avif', 'bmp', 'gif', 'jpg', 'png', 'svg', 'webp'];

/** Goes by the bytes, not by what the server calls them. */
export function readImage(bytes: Buffer): ProbeResult | undefined {
  const image = probe.sync(bytes);
  return image && IMAGE_TYPES.includes(image.type) ? image : undefined;
}

/** As a data URL, which the admin panel's content security policy already allows. */
export async function fetchThumbnail(client: Client, url: string): Promise<Thumbnail | null> {
  try {
    const { status, body } = await client.get(url, { maxBytes: MOST_IMAGE_BYTES });
    const image = status === 200 && readImage(body);
    return image ? { dataUrl: `data:${image.mime};base64,${body.toString('base64')}` } : null;
  } catch (error) {
    if (error instanceof FetchError) return null;
    throw error;
  }
}
