import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import type { Row } from '../catalogue/columns';
import { inBatches } from '../util/batches';

export const isMysql = (strapi: Core.Strapi): boolean => strapi.db.dialect.client === 'mysql';
export const isSqlite = (strapi: Core.Strapi): boolean => strapi.db.dialect.client === 'sqlite';

const current = async (strapi: Core.Strapi): Promise<Knex.Transaction> =>
  (await strapi.db.transaction()).get();

/** Runs a query in the current transaction, if there is one. Knex does not join it by itself. */
export async function run<Result = Row[]>(
  strapi: Core.Strapi,
  query: Knex.QueryBuilder
): Promise<Result> {
  if (strapi.db.inTransaction()) query.transacting(await current(strapi));
  return query;
}

const atReadCommitted = new WeakSet<Knex.Transaction>();

/**
 * MySQL's default level reads from a snapshot and locks the gaps between rows, so writers miss each
 * other's work and deadlock. Strapi takes no level, so its still empty transaction is begun again.
 */
async function beginAtReadCommitted(transaction: Knex.Transaction): Promise<void> {
  for (const statement of ['rollback', 'set transaction isolation level read committed', 'begin']) {
    await transaction.raw(statement);
  }
  atReadCommitted.add(transaction);
}

/** Joins the current transaction, if there is one. */
export async function atomically<Result>(
  strapi: Core.Strapi,
  work: () => Promise<Result>
): Promise<Result> {
  const begins = !strapi.db.inTransaction();
  return await strapi.db.transaction(async ({ trx }) => {
    if (begins && isMysql(strapi)) await beginAtReadCommitted(trx);
    return work();
  });
}

/** In a MySQL transaction that the app began, only a locking read sees what others have committed. */
export const readsSnapshot = async (strapi: Core.Strapi): Promise<boolean> =>
  isMysql(strapi) && strapi.db.inTransaction() && !atReadCommitted.has(await current(strapi));

/** Given many ids, MySQL may scan a small table instead, and wait for rows that others hold. */
export async function deleteRows(
  strapi: Core.Strapi,
  uid: string,
  rows: { id: number }[]
): Promise<void> {
  const ids = rows.map(({ id }) => id);
  for await (const id of inBatches(ids, isMysql(strapi) ? 1 : ids.length)) {
    await strapi.db.query(uid).deleteMany({ where: { id } });
  }
}
