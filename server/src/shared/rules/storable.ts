import { FIELD_NAMES, FIELDS } from '../fields';
import { INPUTS, type Input } from '../fields/inputs';
import { fromJson, isRecord, isUnset, LIMITS, toNumber, toTime, Violation } from '../video';
import type { Field, Problem, Unchecked } from '../video';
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

const isWholeWithin = (value: unknown, limit: number): boolean =>
  Number.isInteger(toNumber(value)) && Math.abs(toNumber(value)) <= limit;

const storageOf = (field: Field): (typeof INPUTS)[Input] => INPUTS[FIELDS[field].input];

function fitsColumn(field: Field, value: unknown): boolean {
  switch (storageOf(field)) {
    case 'text':
      return typeof value === 'string' || typeof value === 'number';
    case 'integer':
      return isWholeWithin(value, LIMITS.integer);
    case 'biginteger':
      return isWholeWithin(value, Number.MAX_SAFE_INTEGER);
    case 'float':
      return Number.isFinite(toNumber(value));
    case 'json':
      return typeof value === 'object' && isShallow(value);
    case 'boolean':
    case 'datetime':
      return !(readField(field, value, {}) instanceof Violation);
  }
}

/** The one spelling that Strapi is sure to read as the rules did. */
const SPELLINGS: Record<string, ((value: unknown) => unknown) | undefined> = {
  biginteger: (value) => String(toNumber(value)),
  integer: toNumber,
  float: toNumber,
  datetime: (value) => new Date(toTime(value)).toISOString(),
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
    const storage = storageOf(field);
    const value = storage === 'json' ? fromJson(input[field]) : input[field];
    if (isUnset(value)) {
      values[field] = storage === 'text' ? value : null;
    } else if (fitsColumn(field, value)) {
      values[field] = (SPELLINGS[storage] ?? scrub)(value);
    } else {
      const violation = readField(field, value, {});
      const { code, values: details } =
        violation instanceof Violation ? violation : new Violation('notText');
      problems.push({ field, code, values: details });
    }
  }
  return { values, problems };
}
