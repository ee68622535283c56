import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { PLUGIN_ID, VIDEO_UID } from '../shared';

/* The parts of `strapi.db` that Strapi does not document. */

type Database = Core.Strapi['db'];

export const clientOf = (strapi: Core.Strapi): string => strapi.db.dialect.client;

export const tableNameOf = (strapi: Core.Strapi, uid: string): string =>
  strapi.db.metadata.get(uid).tableName;

export const linkTablesOf = (strapi: Core.Strapi, uid: string): string[] =>
  Object.values(strapi.db.metadata.get(uid).attributes).flatMap(
    (attribute) => ('joinTable' in attribute && attribute.joinTable?.name) || []
  );

export const indexNamesOf = async (strapi: Core.Strapi, table: string): Promise<string[]> =>
  (await strapi.db.dialect.schemaInspector.getIndexes(table)).map(({ name }) => name);

export const newDocumentId = (strapi: Core.Strapi): string =>
  (strapi.db.metadata.get(VIDEO_UID).attributes.documentId as { default(): string }).default();

/** Takes the `where` of `db.query`, but can lock, and fires no lifecycles. */
export const videoQuery = (
  strapi: Core.Strapi,
  where: object
): ReturnType<Database['queryBuilder']> => strapi.db.queryBuilder(VIDEO_UID).where(where);

/** Keeps the rows of a plain query that also meet the `where` of `db.query`. */
export function whereVideo(
  strapi: Core.Strapi,
  rows: Knex.QueryBuilder,
  where: object
): Knex.QueryBuilder {
  const query = videoQuery(strapi, where).select('id');
  const sameRow = [`${query.alias}.id`, `${tableNameOf(strapi, VIDEO_UID)}.id`];
  return rows.whereExists(query.getKnexQuery().whereRaw('?? = ??', sameRow));
}

/**
 * A table with no API, which `strapi export` leaves out and `strapi import` empties. It takes the
 * type of each column, and the columns of each index, which is named after its first.
 */
export function addModel(
  strapi: Core.Strapi,
  name: string,
  tableName: string,
  types: Record<string, string>,
  indexes: string[][] = []
): void {
  strapi.get('models').add({
    uid: `plugin::${PLUGIN_ID}.${name}`,
    singularName: name,
    tableName,
    attributes: Object.fromEntries(
      Object.entries(types).map(([column, type]) => [column, { type }])
    ),
    indexes: indexes.map((columns) => ({ name: `${tableName}_${columns[0]}_idx`, columns })),
  });
}

/** Strapi drops the tables of a disabled plugin at the next boot, but for those under this key. */
export async function persistTables(strapi: Core.Strapi, tables: string[]): Promise<void> {
  const store = { type: 'core', key: 'persisted_tables' };
  const persisted = ((await strapi.store.get(store)) ?? []) as (string | { name: string })[];
  const known = persisted.map((table) => (typeof table === 'string' ? table : table.name));
  const missing = [...new Set(tables)].filter((name) => !known.includes(name));
  if (!missing.length) return;
  await strapi.store.set({ ...store, value: [...persisted, ...missing.map((name) => ({ name }))] });
}

/** Where the plugin's store keeps its values. */
export const STORE = { uid: 'strapi::core-store', keyPrefix: `plugin_${PLUGIN_ID}_` };

export const currentTransaction = async (
  strapi: Core.Strapi
): Promise<Knex.Transaction | undefined> =>
  strapi.db.inTransaction() ? (await strapi.db.transaction()).get() : undefined;

/** `strapi import` and `strapi transfer` switch lifecycles off. Calls `react` after one that wrote to `table`. */
export function afterTransferTo({ db }: Core.Strapi, table: string, react: () => void): void {
  const { disable, enable } = db.lifecycles;
  let hasWritten = false;
  function listen({ sql = '' }: { sql?: string }): void {
    hasWritten ||= /^(?:insert|delete)/.test(sql) && sql.slice(0, 200).includes(table);
  }
  db.lifecycles.disable = () => {
    db.connection.off('query', listen).on('query', listen);
    disable();
  };
  db.lifecycles.enable = () => {
    db.connection.off('query', listen);
    enable();
    if (hasWritten) react();
    hasWritten = false;
  };
}
