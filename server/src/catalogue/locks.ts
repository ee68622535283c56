import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { atomically, isMysql, isSqlite, readsSnapshot, run } from '../db/transactions';
import { VIDEO_UID } from '../shared/ids';
import type { Row } from './columns';
import { tableOf } from './table';

/*
 * Strapi replaces a document's rows as it publishes and discards, so no one row can stand for it.
 * Every writer locks all rows of all its documents, in the order of their ids, before changing any.
 */

/** Locks these rows alone, in the order of their ids. */
export function lockIds(
  strapi: Core.Strapi,
  uid: string,
  ids: number[],
  columns: string[] = ['id', 'document_id']
): Promise<Row[]> {
  const query = tableOf(strapi, uid).select(columns).whereIn('id', ids).orderBy('id').forUpdate();
  // Without both the hint and a second column, MySQL scans a small table and waits for other rows.
  if (isMysql(strapi)) {
    const { tableName } = strapi.db.metadata.get(uid);
    query.from(strapi.db.connection.raw('?? force index (primary)', [tableName]));
  }
  return run(strapi, query);
}

/** Makes writers of these documents take turns, and gives their latest rows. */
export async function lockDocuments(
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[],
  columns: string[] = ['id']
): Promise<Row[]> {
  const rowsWith = (names: string[]): Knex.QueryBuilder =>
    tableOf(strapi, uid).select(names).whereIn('document_id', documentIds);
  // SQLite has one writer, and a snapshot would hide the rows to lock.
  if (isSqlite(strapi) || (await readsSnapshot(strapi))) {
    return run(strapi, rowsWith(columns).forUpdate());
  }

  // The writer that we wait for may add rows, so look again until nothing is new.
  const held = new Set<number>();
  let rows = await run(strapi, rowsWith(['id']));
  for (;;) {
    const ids = rows.map(({ id }) => id).filter((id) => !held.has(id));
    if (!ids.length) return rows;
    await lockIds(strapi, uid, ids);
    for (const id of ids) held.add(id);
    rows = await run(strapi, rowsWith(columns));
  }
}

/** Runs `work` in a transaction that holds these documents. */
export const holding = <Result>(
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[],
  work: () => Promise<Result>
): Promise<Result> =>
  atomically(strapi, async () => {
    if (documentIds.length) await lockDocuments(strapi, uid, documentIds);
    return work();
  });

/** The latest rows that match, with their videos locked. */
export async function lockRows(strapi: Core.Strapi, where: object): Promise<Row[]> {
  const query = () => strapi.db.queryBuilder(VIDEO_UID).where(where);
  const found = await query().select(['documentId']).execute<Row[]>();
  if (!found.length) return [];
  const documentIds = [...new Set(found.map(({ documentId }) => documentId))];
  const ids = (await lockDocuments(strapi, VIDEO_UID, documentIds)).map(({ id }) => id);
  const locked = query().select('*').where({ id: ids });
  return ((await readsSnapshot(strapi)) ? locked.forUpdate() : locked).execute<Row[]>();
}
