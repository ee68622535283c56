import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { currentTransaction } from '../strapi/database';
import { hasRowLocks, locksOnlyById, tableById } from './dialect';
import { atomically, execute, idsOf, tableOf } from './transactions';

/*
 * Strapi replaces a document's rows as it publishes and discards, so no one row can stand for it.
 * Every writer locks all rows of all its documents, in the order of their ids, before changing any.
 */

/** Locks these rows alone. Ask for more than the id, or MySQL may scan an index and lock others. */
export const lockIds = <Row>(
  strapi: Core.Strapi,
  uid: string,
  ids: number[],
  columns = ['*']
): Promise<Row[]> =>
  execute(
    strapi,
    tableById(strapi, uid).select(columns).whereIn('id', ids).orderBy('id').forUpdate()
  );

const heldBy = new WeakMap<Knex.Transaction, Set<string>>();

/** Makes writers of these documents take turns. What the transaction holds costs no query. */
export async function lockDocuments(
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[]
): Promise<void> {
  const trx = hasRowLocks(strapi) && (await currentTransaction(strapi));
  if (!trx) return;
  const held = heldBy.get(trx) ?? new Set();
  heldBy.set(trx, held);
  const wanted = documentIds.filter((documentId) => !held.has(`${uid} ${documentId}`));
  if (!wanted.length) return;

  const byId = await locksOnlyById(strapi);
  const locked = new Set<number>();
  // The writer that we wait for may add rows, so look again until nothing is new.
  for (let look = 1; ; look++) {
    const query = tableOf(strapi, uid).select('id', 'document_id').whereIn('document_id', wanted);
    const rows = await execute<{ id: number; document_id: string }[]>(
      strapi,
      byId ? query : query.orderBy('id').forUpdate()
    );
    const ids = idsOf(rows).filter((id) => !locked.has(id));
    if (!ids.length && look > 1) {
      return rows.forEach((row) => held.add(`${uid} ${row.document_id}`));
    }
    if (byId && ids.length) await lockIds(strapi, uid, ids, ['id', 'document_id']);
    for (const id of ids) locked.add(id);
  }
}

/** Runs `work` in a transaction that holds these documents. */
export const whileLocked = <Result>(
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[],
  work: () => Promise<Result>
): Promise<Result> => atomically(strapi, () => lockDocuments(strapi, uid, documentIds).then(work));
