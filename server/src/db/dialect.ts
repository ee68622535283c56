import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { VIDEO_UID } from '../shared';
import { clientOf, currentTransaction, tableNameOf, videoQuery } from '../strapi/database';
import { inBatches } from '../util/batches';

/* All that differs between SQLite, PostgreSQL and MySQL. No module outside this folder asks which it is. */

const isMysql = (strapi: Core.Strapi): boolean => clientOf(strapi) === 'mysql';

export const isSqlite = (strapi: Core.Strapi): boolean => clientOf(strapi) === 'sqlite';

/** SQLite has one writer, so there is nothing to lock. */
export const hasRowLocks = (strapi: Core.Strapi): boolean => !isSqlite(strapi);

export const hasPartialIndexes = (strapi: Core.Strapi): boolean => !isMysql(strapi);

/** A JSON column as text in lower case, in SQL. */
export const jsonAsText = (strapi: Core.Strapi, column: string): string =>
  `lower(cast(${column} as ${isMysql(strapi) ? 'char' : 'text'}))`;

/** A URL column up to its query, in SQL. Drivers take any question mark for a placeholder, so none is written. */
export function beforeQuery(strapi: Core.Strapi, column: string): string {
  if (isMysql(strapi)) return `substring_index(${column}, char(63 using utf8mb4), 1)`;
  return isSqlite(strapi)
    ? `substr(${column}, 1, instr(${column} || char(63), char(63)) - 1)`
    : `split_part(${column}, chr(63), 1)`;
}

const setUp = new WeakSet<Knex.Transaction>();

/** Strapi takes no options for a transaction, so its still empty one is begun again with these. */
const BEGIN: Partial<Record<string, string[]>> = {
  // The default level reads from a snapshot and locks gaps, so writers miss each other's work and deadlock.
  mysql: ['set transaction isolation level read committed', 'begin'],
  // Otherwise a write after a read fails at once while another process writes, and does not wait.
  sqlite: ['begin immediate'],
};

export async function setUpTransaction(strapi: Core.Strapi, trx: Knex.Transaction): Promise<void> {
  const begin = BEGIN[clientOf(strapi)];
  if (!begin) return;
  for (const sql of ['rollback', ...begin]) await trx.raw(sql);
  setUp.add(trx);
}

/** In a MySQL transaction that the app began, only a locking read sees what others have committed. */
async function readsSnapshot(strapi: Core.Strapi): Promise<boolean> {
  const trx = isMysql(strapi) && (await currentTransaction(strapi));
  return trx ? !setUp.has(trx) : false;
}

/** Reads videos as they are now, whenever the transaction began. */
export async function latestVideos<Row>(
  strapi: Core.Strapi,
  where: object,
  select = ['*']
): Promise<Row[]> {
  const query = videoQuery(strapi, where).select(select);
  return ((await readsSnapshot(strapi)) ? query.forUpdate() : query).execute<Row[]>();
}

/** The same for a plain query. */
export async function latestRows<Row>(
  strapi: Core.Strapi,
  query: Knex.QueryBuilder
): Promise<Row[]> {
  const trx = await currentTransaction(strapi);
  if (await readsSnapshot(strapi)) query.forUpdate();
  return trx ? query.transacting(trx) : query;
}

/** Deletes videos that should be gone already, but that a plain read may not have seen. */
export async function deleteUnseen(strapi: Core.Strapi, where: object): Promise<void> {
  if (await readsSnapshot(strapi)) await strapi.db.query(VIDEO_UID).deleteMany({ where });
}

/** Given many ids, MySQL may scan a small table instead, and wait for rows that others hold. */
export async function deleteRows(strapi: Core.Strapi, uid: string, ids: number[]): Promise<void> {
  for await (const id of inBatches(ids, isMysql(strapi) ? 1 : 1000)) {
    await strapi.db.query(uid).deleteMany({ where: { id } });
  }
}

/** A table to lock rows of by id. Without the hint, MySQL scans a small one and locks others too. */
export function tableById(strapi: Core.Strapi, uid: string): Knex.QueryBuilder {
  const { connection } = strapi.db;
  const name = tableNameOf(strapi, uid);
  return isMysql(strapi)
    ? connection.from(connection.raw('?? force index (primary)', [name]))
    : strapi.db.getConnection(name);
}

/** MySQL locks rows as it finds them, whatever the ORDER BY, so there they are locked by id. */
export const locksOnlyById = async (strapi: Core.Strapi): Promise<boolean> =>
  isMysql(strapi) && !(await readsSnapshot(strapi));

const ALPHABET = [...'0123456789abcdefghijklmnopqrstuvwxyz'];

/**
 * Makes a string column of lower-case letters and digits sort as its bytes do. Most collations do
 * so already, and are left alone. Danish puts "aa" after "z", and Czech "ch" after "h".
 */
export async function sortByBytes(
  strapi: Core.Strapi,
  table: string,
  column: string
): Promise<void> {
  const { db } = strapi;
  if (clientOf(strapi) === 'sqlite') return;
  const name = [db.getSchemaName() ?? [], table].flat().join('.');
  // In a union with the column, these letters take its collation.
  const letters = ALPHABET.map((letter) => `union all select '${letter}'`).join(' ');
  const all = (alias: string): Knex.Raw =>
    db.connection.raw(`(select ?? as letter from ?? where false ${letters}) as ${alias}`, [
      column,
      name,
    ]);
  const query = db.connection
    .select(db.connection.raw('concat(a.letter, b.letter) as pair'))
    .from(all('a'));
  const rows: { pair: string }[] = await query.crossJoin(all('b')).orderBy('pair').timeout(20_000);
  if (rows.every(({ pair }, at) => !at || rows[at - 1].pair < pair)) return;
  const change = isMysql(strapi)
    ? 'modify ?? varchar(255) binary'
    : 'alter ?? type varchar(255) collate "C"';
  await db.connection.raw(`alter table ?? ${change}`, [name, column]);
}
