import { decodeBuffer } from 'encoding-sniffer';
import LinkHeader from 'http-link-header';
import { MIMEType } from 'node:util';

import { fromJson, isRecord, LIMITS, parseUrl, readField } from '../shared';
import { parseHtml } from '../util/plain-text';
import { forbidsIndexing } from './directives';
import { unchecked, type Fetched, type Symptom } from './symptom';

/* What a page's HTML says, with no script run. */

export type Markup = Record<string, unknown>;

export interface PageContent {
  /** What its relative URLs start from. */
  base: string;
  /** The values that could name a video that is shown: URLs, and the ids that lazy players hold. */
  embedded: Set<string>;
  videoObjects: Markup[];
  /** False when the page is too deep or too full to be read to its end. */
  isWhole: boolean;
}

const PLAYER = /^(?:iframe|video|source|embed|object|oembed|param)$|-/;
const DEEPEST_JSON = 32;
const MOST_VALUES = 20_000;

function videoObjectsIn(value: unknown, depth = 0): Markup[] {
  if (typeof value !== 'object' || !value || depth > DEEPEST_JSON) return [];
  if (isRecord(value) && /\bVideoObject\b/.test(JSON.stringify(value['@type'] ?? ''))) {
    return [value];
  }
  return Object.values(value).flatMap((part) => videoObjectsIn(part, depth + 1));
}

/** A header that cannot be parsed, or names an unknown encoding, says nothing. */
function fromHeader<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readHtml({
  body,
  header,
  url,
}: Fetched): PageContent & { rules: string[]; canonicals: string[] } {
  const [rules, canonicals]: string[][] = [[], []];
  const embedded = new Set<string>();
  const scripts: string[] = [];
  let base: string | undefined;
  let isJsonLd = false;
  const charset = fromHeader(() => new MIMEType(header('content-type')).params.get('charset'));
  const encoding = { transportLayerEncodingLabel: charset ?? undefined, defaultEncoding: 'utf-8' };
  const html = fromHeader(() => decodeBuffer(body, encoding)) ?? body.toString();
  const isParsed = parseHtml(html, {
    onopentag(tag, attributes) {
      const { name = '', content = '', rel = '', type = '', itemprop = '', href } = attributes;
      if (tag === 'meta' && /^\s*(?:robots|googlebot)\s*$/i.test(name)) rules.push(content);
      if (tag === 'link' && href && /(?:^|\s)canonical(?:\s|$)/i.test(rel)) canonicals.push(href);
      if (tag === 'base' && href?.length <= LIMITS.url) base ??= href;
      isJsonLd = tag === 'script' && /ld\+json/i.test(type);
      if (isJsonLd) scripts.push('');
      const namesVideo = PLAYER.test(tag) || /^(?:content|embed)url$/i.test(itemprop);
      for (const [attribute, value] of Object.entries(attributes)) {
        const mayName = namesVideo || attribute.startsWith('data-');
        if (mayName && value.length <= LIMITS.url && embedded.size < MOST_VALUES) {
          embedded.add(value.trim());
        }
      }
    },
    ontext(text) {
      if (isJsonLd) scripts[scripts.length - 1] += text;
    },
    onclosetag: () => (isJsonLd = false),
  });
  const videoObjects = scripts.flatMap((script) => videoObjectsIn(fromJson(script)));
  return {
    base: parseUrl(base ?? '', url)?.href ?? url,
    embedded,
    videoObjects,
    isWhole: isParsed && embedded.size < MOST_VALUES,
    rules,
    canonicals,
  };
}

export function inspectPage(
  url: string,
  reply: Fetched
): { symptoms: Symptom[]; content: PageContent } {
  const { rules, canonicals, ...content } = readHtml(reply);
  const inHeader = reply
    .header('link')
    .split('\n')
    .flatMap((line) => fromHeader(() => LinkHeader.parse(line).rel('canonical')) ?? []);
  const preferred = [
    ...canonicals.map((href) => parseUrl(href, content.base)),
    ...inHeader.map(({ uri }) => parseUrl(uri, reply.url)),
  ].flatMap((other) => other?.href ?? []);
  const isElsewhere = (other: string): boolean => readField('loc', other, {}) !== url;
  const target = [reply.url, ...preferred].find(isElsewhere);

  const symptoms: Symptom[] = [];
  if (target) {
    symptoms.push({ code: target === reply.url ? 'redirects' : 'canonical', values: { target } });
  }
  if (rules.some((rule) => forbidsIndexing(rule))) symptoms.push({ code: 'noindex' });
  if (!content.isWhole) symptoms.push(...unchecked('tooLarge'));
  return { symptoms, content };
}
