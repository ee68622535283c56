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

/** A Document Service call. Work that it started is unawaited if it goes on after the call is over. */
interface Call {
  isOver: boolean;
  within?: Call;
}

interface Scope {
  trx: Knex.Transaction;
  call?: Call;
}

const scopes = new AsyncLocalStorage<Scope>();
const watched = new WeakSet<Knex.Transaction>();
const committed = new WeakSet<Knex.Transaction>();

const isUnawaited = (call?: Call): boolean =>
  call !== undefined && (call.isOver || isUnawaited(call.within));

function hasOutlived(): boolean {
  const { trx, call } = scopes.getStore() ?? {};
  return Boolean(trx?.isCompleted() && (committed.has(trx) || isUnawaited(call)));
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
  const scope = scopes.getStore();
  return scopes.run({ trx, call: scope?.trx === trx ? scope.call : undefined }, work);
}

/** Add it at register, after the middlewares that begin transactions and before the app's own. */
export function watchDocumentCalls(strapi: Core.Strapi): void {
  strapi.documents.use((_, next) => {
    const scope = scopes.getStore();
    if (!scope) return next();
    const call = { isOver: false, within: scope.call };
    return scopes.run({ ...scope, call }, async () => next()).finally(() => (call.isOver = true));
  });
}

/** Gives work that has outlived a transaction new ones of its own. Call it outside any. */
export function releaseUnawaitedWork({ db, requestContext }: Core.Strapi): void {
  const outside = AsyncLocalStorage.snapshot();
  const inTransaction = db.inTransaction.bind(db);
  const transaction = db.transaction.bind(db) as (work?: unknown) => Promise<unknown>;
  Object.assign(db, {
    inTransaction: () => inTransaction() && !hasOutlived(),
    transaction(work?: unknown) {
      const trx = scopes.getStore()?.trx;
      if (!trx || !hasOutlived()) return transaction(work);
      const request = requestContext.get();
      const begin = (): Promise<unknown> =>
        trx.executionPromise.catch(() => undefined).then(() => transaction(work));
      return outside(() =>
        request ? requestContext.run(request, begin as () => Promise<void>) : begin()
      );
    },
  });
}
