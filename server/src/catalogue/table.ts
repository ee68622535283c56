import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { FIELD_NAMES } from '../shared/fields';
import { hashToText } from '../util/hash';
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

export const tableOf = (strapi: Core.Strapi, uid: string): Knex.QueryBuilder =>
  strapi.db.getConnection(strapi.db.metadata.get(uid).tableName);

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
