import { errors } from '@strapi/utils';

import { factsOf, FIELD_NAMES, FIELDS, FIXED_BY_SOURCE, isEntrysToDo, normalForm } from '../shared';
import type { Bases, Field, Unchecked } from '../shared';
import type { Row, SourceMemory } from './columns';
import { versionsOf } from './table';

/* An editor may set any field of a source's video but its page and media. The source then leaves that field alone. */

export const overridesOf = (row?: Row): Unchecked =>
  Object.fromEntries(row?.sourceMemory?.overridden.map((field) => [field, row[field]]) ?? []);

export const memoryWith = ({ sourceMemory }: Row, fields: Field[]): SourceMemory => ({
  ...sourceMemory,
  overridden: [...new Set([...(sourceMemory?.overridden ?? []), ...fields])],
});

/** The size of a thumbnail goes with it. */
export const withItsFacts = (field: Field): Field[] => [
  field,
  ...(field === 'thumbnailLoc' ? (Object.keys(factsOf(field, {})) as Field[]) : []),
];

export function memoryWithout({ sourceMemory }: Row, field: Field): SourceMemory {
  const { overridden = [], lastLive = {} } = sourceMemory ?? {};
  const stays = (name: string): boolean => !withItsFacts(field).includes(name as Field);
  return {
    overridden: overridden.filter(stays),
    lastLive: Object.fromEntries(Object.entries(lastLive).filter(([name]) => stays(name))),
  };
}

const changedIn = (data: Unchecked, draft: Row, bases: Bases): Field[] =>
  FIELD_NAMES.filter(
    (field) =>
      data[field] !== undefined &&
      normalForm(field, data[field], bases) !== normalForm(field, draft[field], bases)
  );

/** Adds to the data of an update what makes its changes overrides. */
export function asOverrides(data: Unchecked, draft: Row, bases: Bases): Partial<Row> {
  const changed = changedIn(data, draft, bases).filter((field) => !FIXED_BY_SOURCE.includes(field));
  const fields = changed.flatMap(withItsFacts);
  const outdated = fields.filter((field) => !changed.includes(field)).map((field) => [field, null]);
  return { ...data, ...Object.fromEntries(outdated), sourceMemory: memoryWith(draft, fields) };
}

interface Write {
  action: string;
  status?: string;
  data?: Unchecked;
}

/** Throws unless a user may do this to these rows of a source's video. */
export function demandOverrideOnly(
  { action, status, data = {} }: Write,
  rows: Row[],
  bases: Bases
): void {
  const { draft, live } = versionsOf(rows);
  function refuse(why: string): never {
    throw new errors.ApplicationError(
      `This video follows another entry${why}. Edit that entry instead.`
    );
  }
  if (!draft) refuse('');
  if (
    isEntrysToDo(action === 'update' && status === 'published' ? 'publish' : action, Boolean(live))
  ) {
    refuse(live ? '' : ', which does not publish it now');
  }
  const fixed = changedIn(data, draft, bases).find((field) => FIXED_BY_SOURCE.includes(field));
  if (fixed) refuse(`, which gives its ${FIELDS[fixed].label}`);
}
