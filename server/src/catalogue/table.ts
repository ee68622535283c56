import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { hashToText } from '../hash';
import { FIELD_NAMES } from '../video/fields';
import { columnOf, TABLE, type Row } from './columns';

export const videoTable = (strapi: Core.Strapi): Knex.QueryBuilder =>
  strapi.db.getConnection(TABLE);

export const aliased = (attributes: (keyof Row)[]): string[] =>
  attributes.map((attribute) => `${columnOf(attribute)} as ${attribute}`);

export const VIDEO_COLUMNS = aliased([
  'id',
  'documentId',
  'locale',
  'createdAt',
  'publishedAt',
  'stamp',
  'pageHash',
  'leftOut',
  ...FIELD_NAMES,
]);

/** Runs a query in the current transaction, if there is one. Knex does not join it by itself. */
export async function run<Result = Row[]>(
  strapi: Core.Strapi,
  query: Knex.QueryBuilder
): Promise<Result> {
  if (strapi.db.inTransaction()) query.transacting((await strapi.db.transaction()).get());
  return query;
}

/** Joins the current transaction, if there is one. */
export const atomically = async <Result>(
  strapi: Core.Strapi,
  work: () => Promise<Result>
): Promise<Result> => await strapi.db.transaction(work);

export const tableOf = (strapi: Core.Strapi, uid: string): Knex.QueryBuilder =>
  strapi.db.getConnection(strapi.db.metadata.get(uid).tableName);

/**
 * Makes writers of these documents take turns. Call it first in a transaction: MySQL takes its
 * snapshot at the first plain read, and would miss what the previous writer committed.
 */
export async function lockDocuments(
  strapi: Core.Strapi,
  uid: string,
  documentIds: string[]
): Promise<void> {
  await run(
    strapi,
    tableOf(strapi, uid).select('id').whereIn('document_id', documentIds).forUpdate()
  );
}

export const isMysql = (strapi: Core.Strapi): boolean => strapi.db.dialect.client === 'mysql';

export const defaultLocale = (strapi: Core.Strapi): Promise<string> =>
  strapi.plugin('i18n').service('locales').getDefaultLocale();

/** The same for all versions of a video in one locale, for ever. */
export const guidOf = ({ documentId, locale }: Pick<Row, 'documentId' | 'locale'>): string =>
  locale ? `${documentId}:${locale}` : documentId;

export interface Versions {
  draft?: Row;
  live?: Row;
}

export const versionsOf = (rows: Row[] = []): Versions => ({
  draft: rows.find((row) => !row.publishedAt),
  live: rows.find((row) => row.publishedAt),
});

/** The same for the same name, and of the form of Strapi's own. */
export const toDocumentId = (name: string): string => `v${hashToText(name, 23)}`;
