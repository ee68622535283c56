import { DateTime, Info } from 'luxon';

import { Unreadable } from './messages';
import { toTime } from './values';

const MONTHS = Info.months('long', { locale: 'en' }).map((name) => name.toLowerCase());
// RFC 822's own zone names, and others that name one zone. IST and BST name several.
const ZONES = new Map(
  Object.entries({
    'Z UT UTC GMT WET': 0,
    'CET MEZ WEST': 1,
    'CEST MESZ EET SAST': 2,
    'EEST MSK': 3,
    'HKT SGT AWST': 8,
    'JST KST': 9,
    AEST: 10,
    AEDT: 11,
    NZST: 12,
    NZDT: 13,
    EDT: -4,
    'EST CDT': -5,
    'CST MDT': -6,
    'MST PDT': -7,
    PST: -8,
  }).flatMap(([names, hours]) => names.split(' ').map((name) => [name, hours] as const))
);

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME =
  /(?:T|,? (?:at )?)(\d{1,2})(?::(\d\d)|(?= ?[ap]m))(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(?:(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?|([a-z]{1,5}))?$/i;
// RFC 822's form, in which the last number can only be the year.
const SHORT_YEAR = /^(\d\d? [a-z]{3} )(\d\d)(?= \d\d:)/i;
const ISO_INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?Z$/;

const NOT_A_DATE = new Unreadable(
  'is not a date. Write it like 2030-01-31 or 2030-01-31T18:00:00Z.'
);

const monthOf = (name: string): number =>
  name.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

/** Year, month and day. */
function readDay(text: string): number[] | Unreadable {
  const parts = /^\d{8}$/.test(text)
    ? [text.slice(0, 4), text.slice(4, 6), text.slice(6)]
    : text.replace(/(?<=\d)(?:st|nd|rd|th)\b/i, '').split(/[\s,./-]+/);
  if (parts.length !== 3) return NOT_A_DATE;
  const [first, second, third] = parts.map((part) =>
    /^\d+$/.test(part) ? Number(part) : monthOf(part)
  );
  if (/^\d{4}$/.test(parts[0])) return [first, second, third];
  if (/^\d\d$/.test(parts[2])) {
    return new Unreadable('has a year of two digits. Write it like 2030-01-31.');
  }
  if (!/^\d{4}$/.test(parts[2])) return NOT_A_DATE;
  if (/\D/.test(parts[0]) || second > 12) return [third, first, second];
  if (/\D/.test(parts[1]) || first > 12 || first === second) return [third, second, first];
  return new Unreadable('could be day first or month first. Write it year first, like 2030-01-31.');
}

/** A time that names no zone is in `localZone`, and a bare date is its midnight. */
export function parseDate(typed: string, localZone = 'utc'): Date | Unreadable {
  if (typed.length > 80) return NOT_A_DATE;
  // What programs write needs none of the below.
  const instant = ISO_INSTANT.test(typed) && toTime(typed);
  if (instant) return new Date(instant);
  // Google's own 2010 example ends its dates with a full stop.
  const text = typed
    .trim()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(/\.$/, '')
    .replace(
      SHORT_YEAR,
      (_, day: string, year: string) => day + (year < '50' ? '20' : '19') + year
    );
  if (/^\d{10}(?:\d{3})?$/.test(text)) return new Date(Number(text.padEnd(13, '0')));

  const time = TIME.exec(text);
  const date = readDay(time ? text.slice(0, time.index) : text);
  if (date instanceof Unreadable) return date;
  const [, hours = 0, minute = 0, second = 0, fraction = '', half, ...zone] = time ?? [];
  const [sign, zoneHours, zoneMinutes = 0, name] = zone;
  const offset = sign
    ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes))
    : (ZONES.get(name?.toUpperCase() ?? 'Z') ?? NaN) * 60;
  if (Number.isNaN(offset)) {
    return new Unreadable('has an unknown time zone. Give an offset, such as +01:00.');
  }

  if (/a/i.test(half ?? '') && Number(hours) > 12) return NOT_A_DATE;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const [minutes, seconds, ms] = [minute, second, fraction.padEnd(3, '0').slice(0, 3)].map(Number);
  const [year, month, day] = date;
  const parsed = DateTime.fromObject(
    { year, month, day, hour, minute: minutes, second: seconds, millisecond: ms },
    { zone: sign || name ? 'utc' : localZone }
  );
  return parsed.isValid ? new Date(parsed.toMillis() - offset * 60_000) : NOT_A_DATE;
}

export const w3cDate = (time: number): string => new Date(time).toISOString().replace('.000Z', 'Z');
