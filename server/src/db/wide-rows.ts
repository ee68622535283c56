import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';
import { LRUCache } from 'lru-cache';

import { isSqlite } from './dialect';

/*
 * A quicker select of many columns. Knex quotes each name anew for every query. On SQLite it also
 * prepares each statement anew, and the driver is slow to make an object of a wide row.
 */

interface Statement {
  raw(): Statement;
  columns(): { name: string }[];
  all(bindings: unknown[]): unknown[][];
}

interface Connection {
  prepare(sql: string): Statement;
}

interface Query {
  sql: string;
  bindings: unknown[];
  response?: object[];
}

type Read = (bindings: unknown[]) => object[];

function prepare(connection: Connection, sql: string): Read {
  const statement = connection.prepare(sql).raw();
  const names = statement.columns().map(({ name }) => name);
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  return (bindings) =>
    statement.all(bindings).map((values) => {
      const row = { ...blank };
      for (let at = 0; at < names.length; at++) {
        if (values[at] !== null) row[names[at]] = values[at];
      }
      return row;
    });
}

const prepared = new WeakMap<Connection, LRUCache<string, Read>>();

async function runOnSqlite(connection: Connection, query: Query): Promise<Query> {
  const reads =
    prepared.get(connection) ??
    new LRUCache<string, Read>({ max: 100, memoMethod: (sql) => prepare(connection, sql) });
  prepared.set(connection, reads);
  return Object.assign(query, { response: reads.memo(query.sql)(query.bindings) });
}

const quoted = new WeakMap<string[], string>();

/** `columns` must be a constant, and the query's values numbers or text. */
export function selectWide(
  strapi: Core.Strapi,
  query: Knex.QueryBuilder,
  columns: string[]
): Knex.QueryBuilder {
  const { client } = query;
  const names = quoted.get(columns) ?? client.raw('??', [columns]).toQuery();
  quoted.set(columns, names);
  // For this query alone. Knex still lends the connection, and tells its listeners.
  if (isSqlite(strapi)) {
    query.client = Object.assign(Object.create(client), { _query: runOnSqlite });
  }
  return query.select(client.raw(names));
}
