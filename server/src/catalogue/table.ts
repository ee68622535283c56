import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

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
