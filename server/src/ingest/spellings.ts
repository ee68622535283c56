import { countriesIn } from '../shared/video/country-names';
import { parseDuration } from '../shared/video/duration';
import { splitList } from '../shared/video/text';
import { PRICE_TYPES } from '../shared/video/types';
import { fromJson } from '../shared/video/values';
import { Unreadable } from './types';

/* How files spell numbers, booleans and lists. */

export const countryNamed = countriesIn('en').named;

const GROUPED =
  /^[1-9]\d{0,2}(?<mark>[,.\s'’_])\d{3}(?:\k<mark>\d{3})*(?<fraction>(?!\k<mark>)[.,]\d+)?$/;
const ONE_GROUP = /^[1-9]\d{0,2}[,.]\d{3}$/;

function readNumber(typed: string): number | Unreadable {
  // Turns full-width digits into plain ones.
  const text = typed.normalize('NFKC');
  const { mark, fraction } = GROUPED.exec(text)?.groups ?? {};
  const plain = mark ? text.replaceAll(mark, '') : text;
  const number = mark && !fraction ? plain : plain.replace(',', '.');
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(number)
    ? Number(number)
    : new Unreadable('is not a number.');
}

/** No count has three decimals, so 1.234 and 1,234 are both thousands here. */
export const parseWhole = readNumber;

export function parseDecimal(text: string, mayGroupWithDots = false): number | Unreadable {
  if (!ONE_GROUP.test(text)) return readNumber(text);
  return text.includes('.') && !mayGroupWithDots
    ? Number(text)
    : new Unreadable('could hold thousands or decimals. Write it like 1234 or 1.23.');
}

export function parseSeconds(text: string, mayGroupWithDots?: boolean): number | Unreadable {
  const seconds = /[:p]/i.test(text)
    ? parseDuration(text.replace(',', '.'))
    : parseDecimal(text, mayGroupWithDots);
  const isUnread = seconds instanceof Unreadable ? !ONE_GROUP.test(text) : Number.isNaN(seconds);
  return isUnread ? new Unreadable('is not a duration. Write it like 125 or 2:05.') : seconds;
}

export function parseBoolean(text: string): boolean | Unreadable {
  if (/^(?:yes|y|true|t|1|nonadult)$/i.test(text)) return true;
  return /^(?:no|n|false|f|0|adult)$/i.test(text)
    ? false
    : new Unreadable('is neither yes nor no.');
}

/** A list or a rule may also be given as the JSON that REST takes. */
function asJson(text: string): object | undefined {
  const value = /^[[{]/.test(text) && fromJson(text);
  return typeof value === 'object' && value ? value : undefined;
}

export const parseTags = (text: string): unknown =>
  asJson(text) ?? splitList(text, text.includes(',') ? /[,\n]/ : /[;|\n]/);

export function parseRule(text: string, list: 'countries' | 'platforms'): unknown {
  const [, first, rest = ''] = /^(\w+)(?:[\s,;:|]+([^]*))?$/.exec(text) ?? [];
  const relationship = first?.toLowerCase();
  // A name of several words stays whole.
  const items = splitList(rest, /[,;:|\n]/).flatMap((item) =>
    countryNamed(item) ? item : splitList(item, /\s/)
  );
  const inCase = (item: string): string =>
    list === 'countries' ? item.toUpperCase() : item.toLowerCase();
  if (relationship === 'allow' || relationship === 'deny') {
    return { relationship, [list]: items.map(inCase) };
  }
  const example = list === 'countries' ? 'CA MX' : 'web tv';
  return (
    asJson(text) ?? new Unreadable(`does not say allow or deny. Write it like "allow ${example}".`)
  );
}

/** Such as `rent 1.99 EUR; subscription`. With no type a price is a purchase, as in a sitemap. */
export function parsePrices(text: string, mayGroupWithDots?: boolean): unknown {
  const prices = splitList(text, /[;|\n]/).map((price) => {
    const words = splitList(price, /[\s:]+/);
    const take = (fits: (word: string) => boolean): string | undefined => {
      const at = words.findIndex(fits);
      return at < 0 ? undefined : words.splice(at, 1)[0];
    };
    const type = take((word) => PRICE_TYPES.some((name) => name === word.toLowerCase()));
    const currency = take((word) => /^[a-z]{3}$/i.test(word));
    const amount = words.length ? parseDecimal(words.join(' '), mayGroupWithDots) : undefined;
    if (amount instanceof Unreadable) return amount;
    return { type: type?.toLowerCase() ?? 'purchase', currency: currency?.toUpperCase(), amount };
  });
  return asJson(text) ?? prices.find((price) => price instanceof Unreadable) ?? prices;
}
