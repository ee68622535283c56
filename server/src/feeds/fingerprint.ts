import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import type { Row } from '../catalogue/columns';
import { withDeadline } from '../db/transactions';

/** Stands for a set of rows and their content. Same fingerprint, same bytes. */
export interface Fingerprint {
  videos: number;
  ids: number;
  stamps: number;
}

const NO_ROWS: Fingerprint = { videos: 0, ids: 0, stamps: 0 };

export const fingerprintOf = (rows: Pick<Row, 'id' | 'stamp'>[]): Fingerprint =>
  sumOf(rows.map(({ id, stamp }) => ({ videos: 1, ids: id, stamps: stamp })));

export const sumOf = (parts: Fingerprint[]): Fingerprint =>
  parts.reduce(
    (a, b) => ({ videos: a.videos + b.videos, ids: a.ids + b.ids, stamps: a.stamps + b.stamps }),
    NO_ROWS
  );

export const FINGERPRINT_SUMS = 'count(*) as videos, sum(id) as ids, sum(stamp) as stamps';

export const readSums = ({ videos, ids, stamps }: Record<string, unknown>): Fingerprint => ({
  videos: Number(videos),
  ids: Number(ids),
  stamps: Number(stamps),
});

/** A fingerprint that is summed by the database. `aggregate` is one more value to work out from those rows. */
export async function queryFingerprint(
  strapi: Core.Strapi,
  rows: Knex.QueryBuilder,
  aggregate = '0'
): Promise<[Fingerprint, unknown]> {
  const knex = strapi.db.connection;
  const sums = knex.raw(`${FINGERPRINT_SUMS}, ${aggregate} as more`);
  const [row] = await withDeadline(knex.select(sums).from(rows.select('id', 'stamp').as('listed')));
  return [readSums(row), row.more];
}

/** Of the rows of several queries, in one statement. */
export async function fingerprintOfAll(
  strapi: Core.Strapi,
  queries: Knex.QueryBuilder[]
): Promise<Fingerprint> {
  if (queries.length === 1) return (await queryFingerprint(strapi, queries[0]))[0];
  const knex = strapi.db.connection;
  const parts = queries.map((query) =>
    knex.select('*').from(query.select('id', 'stamp').as('part'))
  );
  return (await queryFingerprint(strapi, knex.from(knex.unionAll(parts).as('parts'))))[0];
}
