import {
  childOf,
  cleanText,
  LIMITS,
  parseBoolean,
  parseDate,
  parseUrl,
  parseWhole,
  quoted,
  readBoolean,
  readDate,
  readText,
  readWhole,
  resolveUrl,
  shorten,
  textOf,
  w3cDate,
} from '../video';
import type { Base, Bases, Violation } from '../video';
import type { FieldSpec, LinkRole, Mending } from './spec';

/* What fields of one kind have in common. */

type Kind<Value> = Pick<
  FieldSpec<Value>,
  'input' | 'rule' | 'fromText' | 'toText' | 'mend' | 'links'
>;

/** With `shortens`, text from elsewhere that is too long is cut and not refused. */
export const textKind = (limit: number, { shortens = false } = {}): Kind<string> => ({
  input: 'text',
  rule: readText(limit),
  fromText: String,
  mend(text, { plain, note }) {
    if (typeof text !== 'string') return text;
    const whole = plain(text);
    const cut = shortens ? shorten(whole, limit) : whole;
    if (cut !== whole) note(`Shortened to ${limit} characters.`);
    return cleanText(cut) || undefined;
  },
});

export function mendUrl(typed: unknown, { relativeTo, note }: Mending): unknown {
  if (typeof typed !== 'string') return typed;
  let url = typed.replace(/&(?:amp;)+|&#0?38;/g, '&');
  if (url.startsWith('//')) url = `https:${url}`;
  // "www.example.com/a" is no relative URL, whatever the standard says.
  else if (relativeTo && !/^(?:[a-z][\w+.-]*:|[\w-]+(?:\.[\w-]+)+\/)/i.test(url)) {
    url = parseUrl(url, relativeTo)?.href ?? url;
  }
  if (url !== typed) note(`${quoted(typed)} was read as ${quoted(url)}.`);
  return url;
}

export const readAnyText = readText();

export const urlKind = (
  base: Base,
  role?: LinkRole,
  refine: (url: string, bases: Bases) => string | Violation = (url) => url
): Kind<string> => ({
  input: 'url',
  rule(value, bases) {
    const text = readAnyText(value);
    const url = typeof text === 'string' ? resolveUrl(text, base, bases) : text;
    return typeof url === 'string' ? refine(url, bases) : url;
  },
  links: { of: (url) => [url], base, role },
  fromText: String,
  mend: mendUrl,
});

/** Feeds write 0 for a size that they do not know. */
export const sizeKind = (input: 'pixels' | 'count'): Kind<number> => ({
  input,
  rule: readWhole(1, input === 'count' ? Number.MAX_SAFE_INTEGER : LIMITS.integer),
  fromText: parseWhole,
  mend: (size) => (size === 0 ? undefined : size),
});

export const yesNo = (value: boolean): string => (value ? 'yes' : 'no');

export const BOOLEAN: Kind<boolean> = {
  input: 'boolean',
  rule: readBoolean,
  fromText: parseBoolean,
  toText: yesNo,
};

export const DATE: Kind<number> = {
  input: 'date',
  rule: readDate,
  fromText(text) {
    const date = parseDate(text);
    return date instanceof Date ? date.toISOString() : date;
  },
  toText: w3cDate,
};

export function noteDecimalComma({ typed, note }: Mending): void {
  if (!typed.startsWith('[') && /\d,\d+(?![\d.])/.test(typed)) {
    note('A decimal comma was read as a point.');
  }
}

/** A field that is one tag of a sitemap's video. */
export const sitemapTag = <Value>(
  name: string,
  toText = (value: Value) => value as string | number
): Required<NonNullable<FieldSpec<Value>['sitemap']>> => ({
  read: (video) => textOf(childOf(video, name)),
  write: (value, xml) => xml.text(name, toText(value)),
});
