import type { Core } from '@strapi/strapi';

import { FIELD_NAMES, FIELDS, isUnset, readDate, toTime, VIDEO_UID } from '../shared';
import type { Field, Unchecked } from '../shared';

/*
 * On PostgreSQL and MySQL, Strapi stores a date as the process's clock shows it, with no zone. That
 * confuses the two 02:30s of the night when summer time ends, and any two zones. So each date has
 * a second column, with its instant and the clock time that was stored for it.
 */

export const DATE_FIELDS = FIELD_NAMES.filter((field) => FIELDS[field].input === 'date');

export const exactOf = (field: Field): `${Field}Exact` => `${field}Exact`;

type Dated = Unchecked & Partial<Record<`${Field}Exact`, string | null>>;

const PAIRS = DATE_FIELDS.map((field) => [field, exactOf(field)] as const);
const DAY_MS = 86_400_000;

const clockTimeOf = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, -1);

/** What a plain date column may give back for this instant. */
export const readBack = (time: number): number => Date.parse(clockTimeOf(time));

/** Adds the second column of each date in `data`, which it changes. */
export function addExactDates<Data extends Dated>(data: Data): Data {
  const dated: Dated = data;
  for (const [field, exact] of PAIRS) {
    if (dated[field] === undefined) continue;
    const time = isUnset(dated[field]) ? undefined : readDate(dated[field]);
    dated[exact] = null;
    if (typeof time !== 'number') continue;
    // MySQL has no year 10000, which the end of 9999 already is in some zones.
    const stored = new Date(time).getFullYear() > 9999 ? time - DAY_MS : time;
    if (stored !== time) dated[field] = new Date(stored);
    dated[exact] = `${time} ${clockTimeOf(stored)}`;
  }
  return data;
}

/** Puts the instants back in rows that were just read. A date that SQL has changed since stays. */
export function restoreDates<Rows extends Dated[]>(rows: Rows): Rows {
  for (const row of rows) {
    for (const [field, exact] of PAIRS) {
      if (!row[exact] || !row[field]) continue;
      const [time, clockTime] = row[exact].split(' ');
      const read = toTime(row[field]);
      if (read !== Number(time) && read === Date.parse(clockTime)) {
        row[field] = new Date(Number(time)).toISOString();
      }
    }
  }
  return rows;
}

interface Find {
  params?: { select?: string | string[] };
  state: { select?: string | string[] };
  result?: Dated | Dated[] | null;
}

/** Makes `db.query`, and so REST, the admin panel and Strapi's own publish, read the instants. */
export function restoreDatesInFinds(strapi: Core.Strapi): void {
  const missingFrom = (select: string | string[] = []): `${Field}Exact`[] => {
    const names = [select].flat();
    return PAIRS.flatMap(([field, exact]) =>
      names.includes(field) && !names.includes(exact) ? exact : []
    );
  };
  function before({ params, state }: Find): void {
    if (!params?.select) return;
    state.select = params.select;
    params.select = [params.select, missingFrom(params.select)].flat();
  }
  function after({ params, state, result }: Find): void {
    const rows = restoreDates([result ?? []].flat());
    if (!params || !state.select) return;
    params.select = state.select;
    for (const exact of missingFrom(state.select)) {
      rows.forEach((row) => Reflect.deleteProperty(row, exact));
    }
  }
  const hooks = {
    beforeFindOne: before,
    beforeFindMany: before,
    afterFindOne: after,
    afterFindMany: after,
  };
  strapi.db.lifecycles.subscribe({ models: [VIDEO_UID], ...hooks });
}
