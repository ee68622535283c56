import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { currentTransaction, tableNameOf } from '../strapi/database';
import { setUpTransaction } from './dialect';

export const tableOf = (strapi: Core.Strapi, uid: string): Knex.QueryBuilder =>
  strapi.db.getConnection(tableNameOf(strapi, uid));

export const idsOf = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);

/** Runs a query in the current transaction, if there is one. Knex does not join it by itself. */
export async function execute<Result>(
  strapi: Core.Strapi,
  query: Knex.QueryBuilder
): Promise<Result> {
  const trx = await currentTransaction(strapi);
  return trx ? query.transacting(trx) : query;
}

/** Joins the current transaction, if there is one. */
export async function atomically<Result>(
  strapi: Core.Strapi,
  work: () => Promise<Result>
): Promise<Result> {
  const begins = !strapi.db.inTransaction();
  return await strapi.db.transaction(async ({ trx }) => {
    if (begins) await setUpTransaction(strapi, trx);
    return work();
  });
}
