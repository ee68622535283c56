import type { Core } from '@strapi/strapi';

import { MOST_IMAGE_BYTES, readImage } from '../outbound/images';
import { isTooSmall } from '../shared';
import { sharpOf } from '../strapi/images';
import { unchecked, type Fetched, type Symptom } from './symptom';

/* What a fetched file, thumbnail or captions file shows. */

const PLAYLIST =
  /^\W*(?:#EXTM3U|(?:https?|rtsp|pnm):\/\/)|<(?:\w+:)?(?:MPD|asx|smil|SmoothStreamingMedia)\b/i;
// eslint-disable-next-line no-control-regex
const BINARY = /[\0-\x08\x0e-\x1f]/;
// A JPEG may put its size after more metadata than was fetched.
const JPEG = Buffer.from([0xff, 0xd8, 0xff]);

export function inspectFile({ body, header }: Fetched): Symptom[] {
  const [text, type] = [body.toString(), header('content-type')];
  if (PLAYLIST.test(text)) return [];
  if (/html/i.test(type) || /^\s*<(?:!doctype html|html|head|body)/i.test(text)) {
    return [{ code: 'fileIsHtml' }];
  }
  const isImage = readImage(body) || body.indexOf(JPEG) === 0;
  return isImage || !BINARY.test(text) ? [{ code: 'notVideo' }] : [];
}

/** WebVTT names itself, and SRT starts with a cue's number and times. Either may be in UTF-16. */
export const inspectCaptions = ({ body }: Fetched): Symptom[] =>
  /^\W*(?:WEBVTT|\d+\s+[\d:,.]+ *-->)/.test(body.toString().replaceAll('\0', ''))
    ? []
    : [{ code: 'notCaptions' }];

const MAY_BE_TRANSPARENT = ['avif', 'gif', 'png', 'webp'];
const MOST_PIXELS = 50_000_000;
// Google asks that this share of the pixels has an alpha above 250.
const LEAST_OPAQUE = 0.8;

async function isTransparent(strapi: Core.Strapi, bytes: Buffer): Promise<boolean> {
  const image = sharpOf(strapi)(bytes, { failOn: 'error' });
  // eslint-disable-next-line no-restricted-syntax -- sharp's `metadata`, not Strapi's
  if (!(await image.metadata()).hasAlpha) return false;
  const sample = image.resize(200, 200, { fit: 'fill', kernel: 'nearest' });
  const alphas = await sample.extractChannel('alpha').raw().toBuffer();
  return alphas.filter((alpha) => alpha > 250).length < LEAST_OPAQUE * alphas.length;
}

export async function inspectThumbnail({ body }: Fetched, strapi: Core.Strapi): Promise<Symptom[]> {
  const image = readImage(body);
  if (!image) return [{ code: 'notImage' }];
  const { width, height, wUnits, type } = image;
  // A drawing sized in other units can be shown at any size.
  if (wUnits === 'px' && isTooSmall(width, height)) {
    return [{ code: 'smallImage', values: { width, height } }];
  }
  if (!MAY_BE_TRANSPARENT.includes(type)) return [];
  if (body.length === MOST_IMAGE_BYTES || width * height > MOST_PIXELS) {
    return unchecked('tooLarge');
  }
  return isTransparent(strapi, body).then(
    (isIt) => (isIt ? [{ code: 'transparentImage' }] : []),
    () => [{ code: 'notImage' }]
  );
}
