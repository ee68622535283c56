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

export const NO_ROWS: Fingerprint = { videos: 0, ids: 0, stamps: 0 };

export function fingerprintOf(
  rows: Pick<Row, 'id' | 'stamp'>[],
  earlier: Fingerprint = NO_ROWS
): Fingerprint {
  let { ids, stamps } = earlier;
  for (const { id, stamp } of rows) {
    ids += id;
    stamps += stamp;
  }
  return { videos: earlier.videos + rows.length, ids, stamps };
}

/** The same, summed by the database. `aggregate` is one more value to work out from those rows. */
export async function queryFingerprint(
  strapi: Core.Strapi,
  rows: Knex.QueryBuilder,
  aggregate = '0'
): Promise<[Fingerprint, unknown]> {
  const knex = strapi.db.connection;
  const sums = knex.raw(
    `count(*) as videos, sum(id) as ids, sum(stamp) as stamps, ${aggregate} as more`
  );
  const [{ videos, ids, stamps, more }] = await withDeadline(
    knex.select(sums).from(rows.select('id', 'stamp').as('listed'))
  );
  return [{ videos: Number(videos), ids: Number(ids), stamps: Number(stamps) }, more];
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
