import { Violation } from './messages';
import { cleanText, isLongerThan, lengthOf } from './text';

/** Gives a field's clean value, undefined when it is unset, or the rule that it breaks. */
export type Reader<T> = (value: unknown) => T | undefined | Violation;

export const isUnset = (value: unknown): value is null | undefined | '' =>
  value === undefined || value === null || value === '';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

// Big integers arrive as strings, from forms and from database drivers alike.
export const toNumber = (value: unknown): number =>
  typeof value === 'number' ||
  typeof value === 'bigint' ||
  (typeof value === 'string' && /^\s*[+-]?[\d.]+(?:e[+-]?\d+)?\s*$/i.test(value))
    ? Number(value)
    : NaN;

export const readText =
  (limit = Infinity): Reader<string> =>
  (value) => {
    if (typeof value !== 'string' && typeof value !== 'number') return new Violation('notText');
    const text = cleanText(String(value));
    return isLongerThan(text, limit)
      ? new Violation('tooLong', { length: lengthOf(text), limit })
      : text || undefined;
  };

export const readWhole =
  (
    least: number,
    limit: number,
    violation = new Violation('notWhole', { least, limit })
  ): Reader<number> =>
  (value) => {
    const number = toNumber(value);
    return Number.isInteger(number) && number >= least && number <= limit ? number : violation;
  };

const BOOLEANS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

export const readBoolean: Reader<boolean> = (value) =>
  BOOLEANS.get(String(value)) ?? new Violation('notBoolean');

export const EARLIEST_DATE = Date.UTC(1000, 0, 2);
const LATEST_DATE = Date.UTC(9999, 11, 31, 23, 59, 59, 999);

/** Epoch milliseconds, or NaN. Reads what Strapi stores, and as Strapi does: no zone is local time. */
export function toTime(value: unknown): number {
  if (typeof value !== 'string') return new Date(value as Date | number).getTime();
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:$|([T ]\d))/.exec(value) ?? [];
  if (!day) return /^\d{10,}$/.test(value) ? Number(value) : NaN;
  // Date.parse would take 30 February for a day in March.
  if (new Date(day).getUTCDate() !== Number(day.slice(8))) return NaN;
  return Date.parse(time ? value : `${day}T00:00`);
}

export const readDate: Reader<number> = (value) => {
  const time = typeof value === 'boolean' ? NaN : toTime(value);
  return time >= EARLIEST_DATE && time <= LATEST_DATE ? time : new Violation('notDate');
};

/** JSON columns come back as text from most drivers. */
export function fromJson(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

export const oneOf = <T extends string>(choices: readonly T[], value: unknown): T | undefined =>
  choices.find((choice) => typeof value === 'string' && choice === value.trim().toLowerCase());

export const readJson =
  <T>(read: Reader<T>): Reader<T> =>
  (stored) => {
    const value = fromJson(stored);
    return value === null ? undefined : read(value);
  };
