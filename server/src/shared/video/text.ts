// With the u flag, the surrogate range matches only halves that have no partner.
// eslint-disable-next-line no-control-regex
const FORBIDDEN_IN_XML = /[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]/gu;
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;

export const dropForbidden = (text: string): string => text.replace(FORBIDDEN_IN_XML, '');

/** Text as the feeds give it; empty when nothing in it can be seen. */
export function cleanText(text: string): string {
  const cleaned = dropForbidden(text).trim();
  return VISIBLE.test(cleaned) ? cleaned : '';
}

export function lengthOf(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) length++;
  return length;
}

export const isLongerThan = (text: string, limit: number): boolean =>
  text.length > limit && lengthOf(text) > limit;

export const shorten = (text: string, limit: number): string =>
  isLongerThan(text, limit)
    ? `${[...text.slice(0, limit * 2)]
        .slice(0, limit - 1)
        .join('')
        .trimEnd()}…`
    : text;

export const splitList = (text: string, separator: string | RegExp): string[] =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

export const quoted = (text: string): string => `“${shorten(text, 60)}”`;
