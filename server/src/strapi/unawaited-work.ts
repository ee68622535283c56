import { AsyncLocalStorage } from 'node:async_hooks';

import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

/*
 * A middleware may start database work and not await it, as Releases does. That work inherits the
 * transaction around it, and Strapi forgets a finished transaction only in the context that began
 * it. Inside a transaction of the plugin's, the next query would throw and end the process.
 *
 * So work that outlives the transaction goes on outside it. The exception is a write that is still
 * awaited when its transaction is rolled back, as in a refused bulk publish: that one must fail.
 */

interface Scope {
  trx: Knex.Transaction;
  /** The Document Service call that the work was started from. */
  write?: { isOver: boolean };
}

const scopes = new AsyncLocalStorage<Scope>();
const watched = new WeakSet<Knex.Transaction>();
const committed = new WeakSet<Knex.Transaction>();

function hasOutlived(): boolean {
  const scope = scopes.getStore();
  return Boolean(scope?.trx.isCompleted() && (committed.has(scope.trx) || scope.write?.isOver));
}

/** Sends late queries to the pool, once the transaction's own work can be seen there. */
function watch({ db }: Core.Strapi, trx: Knex.Transaction): void {
  watched.add(trx);
  const { client, commit } = trx;
  const queryInside = client.query.bind(client);
  const pool = db.connection.client;
  async function queryOutside(query: object): Promise<unknown> {
    await trx.executionPromise.catch(() => undefined);
    const connection = await pool.acquireConnection();
    return pool.query(connection, query).finally(() => pool.releaseConnection(connection));
  }
  client.query = (connection: object, query: object) =>
    hasOutlived() ? queryOutside(query) : queryInside(connection, query);
  trx.commit = (value) => {
    committed.add(trx);
    return commit(value);
  };
}

/** Runs `work` so that what it leaves running can outlive `trx`. */
export function inScopeOf<Result>(
  strapi: Core.Strapi,
  trx: Knex.Transaction,
  work: () => Result
): Result {
  if (!watched.has(trx)) watch(strapi, trx);
  return scopes.run({ ...scopes.getStore(), trx }, work);
}

/** Marks a Document Service call: whatever it has started and is still running after it is not awaited. */
export async function asOneWrite<Result>(work: () => Promise<Result>): Promise<Result> {
  const write = { isOver: false };
  return scopes
    .run({ ...(scopes.getStore() as Scope), write }, work)
    .finally(() => (write.isOver = true));
}

/** Gives work that has outlived a transaction new ones of its own. Call it outside any. */
export function releaseUnawaitedWork({ db, requestContext }: Core.Strapi): void {
  const outside = AsyncLocalStorage.snapshot();
  const inTransaction = db.inTransaction.bind(db);
  const transaction = db.transaction.bind(db) as (work?: unknown) => Promise<unknown>;
  Object.assign(db, {
    inTransaction: () => inTransaction() && !hasOutlived(),
    transaction(work?: unknown) {
      const scope = scopes.getStore();
      if (!scope || !hasOutlived()) return transaction(work);
      const request = requestContext.get();
      const begin = (): Promise<unknown> =>
        scope.trx.executionPromise.catch(() => undefined).then(() => transaction(work));
      return outside(() =>
        request ? requestContext.run(request, begin as () => Promise<void>) : begin()
      );
    },
  });
}
