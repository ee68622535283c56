import type { Reply } from '../outbound/client';
import { readImage } from '../outbound/images';
import { isTooSmall, parseUrl, readField, type CheckFinding } from '../shared';
import { parseHtml } from '../util/plain-text';

/* What the start of a fetched page, file or thumbnail shows. */

export type Symptom = Omit<CheckFinding, 'field' | 'url'>;
export type Inspect = (url: string, reply: Reply & { body: Buffer }) => Symptom[];

export const IMAGE_BYTES = 256 * 1024;

const NOINDEX = /(?:^|,)\s*(?:noindex|none)\s*(?:,|$)/i;

/** A header line may be addressed to one crawler, as in `bingbot: noindex`. */
const headerSaysNoindex = (header: string): boolean =>
  header.split('\n').some((line) => {
    const [, crawler = 'googlebot', rules] =
      /^(?:\s*(?!max-|unavailable_)([\w-]+)\s*:)?(.*)/.exec(line) ?? [];
    return crawler.toLowerCase() === 'googlebot' && NOINDEX.test(rules);
  });

function readHead(html: string): { noindex: boolean; canonical?: string; base?: string } {
  const head: ReturnType<typeof readHead> = { noindex: false };
  parseHtml(html, {
    onopentag(tag, { name = '', content = '', rel = '', href }) {
      if (tag === 'meta' && /^(?:robots|googlebot)$/i.test(name)) {
        head.noindex ||= NOINDEX.test(content);
      }
      if (tag === 'link' && /(?:^|\s)canonical(?:\s|$)/i.test(rel)) head.canonical ??= href;
      if (tag === 'base') head.base ??= href;
    },
  });
  return head;
}

export const inspectPage: Inspect = (url, reply) => {
  const symptoms: Symptom[] = [];
  const isElsewhere = (other: string): boolean => readField('loc', other, {}) !== url;
  const { noindex, canonical, base = '' } = readHead(reply.body.toString());
  const named = canonical ?? /<([^>]*)>\s*;\s*rel="?canonical/i.exec(reply.header('link'))?.[1];
  const preferred = named && parseUrl(named, parseUrl(base, reply.url)?.href)?.href;

  if (isElsewhere(reply.url)) symptoms.push({ code: 'redirects', values: { target: reply.url } });
  else if (preferred && isElsewhere(preferred)) {
    symptoms.push({ code: 'canonical', values: { target: preferred } });
  }
  if (noindex || headerSaysNoindex(reply.header('x-robots-tag'))) {
    symptoms.push({ code: 'noindex' });
  }
  return symptoms;
};

export const inspectFile: Inspect = (_, reply) =>
  /html/i.test(reply.header('content-type')) ||
  /^\s*<(?:!doctype html|html|head|body)/i.test(reply.body.toString())
    ? [{ code: 'fileIsHtml' }]
    : [];

/** WebVTT names itself, and SRT starts with a cue's number and times. Either may be in UTF-16. */
export const inspectCaptions: Inspect = (_, { body }) =>
  /^\W*(?:WEBVTT|\d+\s+[\d:,.]+ *-->)/.test(body.toString().replaceAll('\0', ''))
    ? []
    : [{ code: 'notCaptions' }];

export const inspectThumbnail: Inspect = (_, { body }) => {
  const image = readImage(body);
  // A JPEG may put its size after more metadata than was fetched.
  const isLongJpeg = body.length === IMAGE_BYTES && body.readUInt16BE() === 0xffd8;
  if (!image) {
    return [isLongJpeg ? { code: 'unchecked', reason: 'imageSize' } : { code: 'notImage' }];
  }
  const { width, height, wUnits } = image;
  // A drawing sized in other units can be shown at any size.
  if (wUnits !== 'px') return [];
  return isTooSmall(width, height) ? [{ code: 'smallImage', values: { width, height } }] : [];
};
