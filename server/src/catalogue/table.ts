import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { latestVideos } from '../db/dialect';
import { lockDocuments } from '../db/locks';
import { execute, idsOf } from '../db/transactions';
import { FIELD_NAMES, VIDEO_UID, type Field } from '../shared';
import { videoQuery } from '../strapi/database';
import { inBatches } from '../util/batches';
import { hashToText } from '../util/hash';
import { columnOf, TABLE, toColumns, type Row } from './columns';
import { DATE_FIELDS, exactOf, restoreDates } from './exact-dates';

export const videoTable = (strapi: Core.Strapi): Knex.QueryBuilder =>
  strapi.db.getConnection(TABLE);

export const aliased = (attributes: (keyof Row | `${Field}Exact`)[]): string[] =>
  attributes.map((attribute) => `${columnOf(attribute)} as ${attribute}`);

export const VIDEO_COLUMNS = [
  ...aliased(['id', 'documentId', 'locale', 'createdAt', 'publishedAt']),
  ...aliased([
    'storedFormat',
    'stamp',
    'pageHash',
    'leftOut',
    ...FIELD_NAMES,
    ...DATE_FIELDS.map(exactOf),
  ]),
];

export const documentIdsWhere = async (strapi: Core.Strapi, where: object): Promise<string[]> =>
  (await videoQuery(strapi, where).select(['documentId']).execute<Row[]>()).map(
    (row) => row.documentId
  );

// Well within the number of values that each database takes in one statement.
const MOST_IDS = 2000;

/** Locks these videos, and gives their latest rows. */
export async function lockVideos(strapi: Core.Strapi, documentIds: string[]): Promise<Row[]> {
  const rows: Row[][] = [];
  for await (const documentId of inBatches(new Set(documentIds), MOST_IDS)) {
    await lockDocuments(strapi, VIDEO_UID, documentId);
    rows.push(await latestVideos<Row>(strapi, { documentId }));
  }
  return restoreDates(rows.flat());
}

/** In plain SQL, so that no lifecycle hears of it. */
export async function setColumns(strapi: Core.Strapi, rows: Row[], values: object): Promise<void> {
  if (rows.length) {
    await execute(strapi, videoTable(strapi).whereIn('id', idsOf(rows)).update(toColumns(values)));
  }
}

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
