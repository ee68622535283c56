import { FIELD_NAMES, FIELDS } from '../fields';
import { INPUTS, type Input } from '../fields/inputs';
import {
  fromJson,
  isRecord,
  isUnset,
  LIMITS,
  readBoolean,
  readDate,
  toNumber,
  toTime,
  Violation,
} from '../video';
import type { Problem, Unchecked } from '../video';
import { readField } from './check';

// PostgreSQL refuses NUL in text, and half a surrogate pair in JSON.
const UNSTORABLE = /[\0\ud800-\udfff]/gu;
const DEEPEST_JSON = 3;

export function scrub(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(UNSTORABLE, '');
  if (Array.isArray(value)) return value.map(scrub);
  if (!isRecord(value) || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [scrub(key), scrub(item)]));
}

const isShallow = (value: unknown, depth = DEEPEST_JSON): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1)));

const wholeWithin = (limit: number) => (value: unknown) =>
  Number.isInteger(toNumber(value)) && Math.abs(toNumber(value)) <= limit;

/** What each kind of column can hold, and the spelling that Strapi is sure to read as the rules did. */
const COLUMNS: Record<(typeof INPUTS)[Input], [(value: unknown) => boolean, typeof scrub]> = {
  text: [(value) => typeof value === 'string' || typeof value === 'number', scrub],
  integer: [wholeWithin(LIMITS.integer), toNumber],
  biginteger: [wholeWithin(Number.MAX_SAFE_INTEGER), (value) => String(toNumber(value))],
  float: [(value) => Number.isFinite(toNumber(value)), toNumber],
  json: [(value) => typeof value === 'object' && isShallow(value), scrub],
  boolean: [(value) => typeof readBoolean(value) === 'boolean', scrub],
  datetime: [
    (value) => typeof readDate(value) === 'number',
    (value) => new Date(toTime(value)).toISOString(),
  ],
};

/**
 * A draft may break any rule, but its values must fit their columns on every database.
 * Gives the fields that do, ready to store, and a problem for each that does not.
 */
export function toStorable(input: Unchecked): { values: Unchecked; problems: Problem[] } {
  const values: Unchecked = {};
  const problems: Problem[] = [];
  for (const field of FIELD_NAMES) {
    if (input[field] === undefined) continue;
    const storage = INPUTS[FIELDS[field].input];
    const [fits, spell] = COLUMNS[storage];
    const value = storage === 'json' ? fromJson(input[field]) : input[field];
    if (isUnset(value)) {
      values[field] = storage === 'text' ? value : null;
    } else if (fits(value)) {
      values[field] = spell(value);
    } else {
      const violation = readField(field, value, {});
      problems.push({
        field,
        ...(violation instanceof Violation ? violation : { code: 'notText' }),
      });
    }
  }
  return { values, problems };
}
