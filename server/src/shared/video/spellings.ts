import { parseDuration } from './duration';
import { Unreadable } from './messages';
import { fromJson } from './values';

/* How files spell numbers and booleans. */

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
export function asJson(text: string): object | undefined {
  const value = /^[[{]/.test(text) && fromJson(text);
  return typeof value === 'object' && value ? value : undefined;
}
