import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { currentTransaction, tableNameOf } from '../strapi/database';
import { inScopeOf } from '../strapi/unawaited-work';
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
  const { db } = strapi;
  const join = (): Promise<Result> =>
    db.transaction(({ trx }) => inScopeOf(strapi, trx, work)) as Promise<Result>;
  if (db.inTransaction()) return join();
  // Strapi forgets the transaction in this outer context just before it commits. From a nested
  // one, unawaited work waits for the commit, and so sees what was written.
  return await db.transaction(({ trx }) => setUpTransaction(strapi, trx).then(join));
}

/** Gives a function that finds the current transaction's own value. Outside any, each call makes a new one. */
export function perTransaction<Value>(
  create: () => Value
): (strapi: Core.Strapi) => Promise<Value> {
  const values = new WeakMap<object, Value>();
  return async (strapi) => {
    const trx = (await currentTransaction(strapi)) ?? {};
    if (!values.has(trx)) values.set(trx, create());
    return values.get(trx) as Value;
  };
}

/** Calls `react` when the current transaction has committed, or at once if there is none. */
export async function afterCommit(strapi: Core.Strapi, react: () => void): Promise<void> {
  if (!strapi.db.inTransaction()) return react();
  await strapi.db.transaction(async ({ onCommit }) => onCommit(react));
}

/** For a read that requests wait for. A connection that has not answered by then is thrown away. */
export const withDeadline = (query: Knex.QueryBuilder): Knex.QueryBuilder => query.timeout(20_000);
