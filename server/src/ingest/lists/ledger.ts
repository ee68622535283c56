import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { TABLE as VIDEOS } from '../../catalogue/columns';
import { placeOf } from '../../catalogue/keys';
import { guidOf, videoTable } from '../../catalogue/table';
import { deleteRows } from '../../db/dialect';
import { execute, idsOf } from '../../db/transactions';
import { ANY_BASES, VIDEO_UID, type Unchecked, type VideoRef } from '../../shared';
import { addModel } from '../../strapi/database';
import { groupBy, yieldToRequests } from '../../util/batches';
import { hashToBits } from '../../util/hash';
import { UNKNOWN_LIST } from '../memory';

/*
 * Which videos each list has, and what it last called them. The videos themselves cannot say:
 * editors change their URLs and titles, and delete them.
 */

const UID = 'plugin::video-sitemap.list-entry';
export const LEDGER_TABLE = 'video_sitemap_list_entries';
const MOST_LISTS_A_VIDEO = 10;

/** Hashes, which no setting changes. A part that the row lacked is 0. */
export interface Keys {
  page: number;
  media: number;
  title: number;
}

export interface Entry extends VideoRef, Keys {
  list: string;
  /** Hashes of the item's id, and of the URL that was imported. */
  item: string | null;
  url: string | null;
  isImported: boolean;
  /** A list no longer counts a video that it has taken down as missing. */
  state: 'listed' | 'gone' | 'deleted';
}

export type StoredEntry = Entry & { id: number };

/** Two keys in one indexed number each. */
export const PAIRS = {
  page_media: ({ page, media, title }: Keys): number => page ^ (media || title),
  page_title: ({ page, title }: Keys): number => page ^ title,
  media_title: ({ media, title }: Keys): number => media ^ title,
};

export function keysOf(values: Unchecked): Keys {
  const { page, media, title } = placeOf(values, ANY_BASES);
  const hash = (text: string): number => (text ? hashToBits(text, 31) : 0);
  return { page: hash(page), media: hash(media), title: hash(title) };
}

export function addLedgerModel(strapi: Core.Strapi): void {
  const pairs = Object.keys(PAIRS);
  const allOf = (type: string, names: string[]): object =>
    Object.fromEntries(names.map((name) => [name, type]));
  const types = {
    id: 'increments',
    is_imported: 'boolean',
    ...allOf('string', ['list', 'document_id', 'locale', 'item', 'url', 'state']),
    ...allOf('integer', ['page', 'media', 'title', ...pairs]),
  };
  const indexes = [['list', 'id'], ...['document_id', 'item', ...pairs].map((column) => [column])];
  addModel(strapi, 'list-entry', LEDGER_TABLE, types, indexes);
}

const ledger = (strapi: Core.Strapi): Knex.QueryBuilder => strapi.db.getConnection(LEDGER_TABLE);

const COLUMNS = ['id', 'list', 'locale', 'item', 'url', 'state', 'page', 'media', 'title'];

async function read(strapi: Core.Strapi, query: Knex.QueryBuilder): Promise<StoredEntry[]> {
  query.select([...COLUMNS, 'document_id as documentId', 'is_imported as isImported']);
  const entries = await execute<StoredEntry[]>(strapi, query);
  return entries.map((entry) => Object.assign(entry, { isImported: Boolean(entry.isImported) }));
}

function toRow({
  documentId,
  isImported,
  list,
  locale,
  item,
  url,
  state,
  page,
  media,
  title,
}: Entry): object {
  const keys = { page, media, title };
  const pairs = Object.fromEntries(Object.entries(PAIRS).map(([name, pair]) => [name, pair(keys)]));
  return {
    document_id: documentId,
    is_imported: isImported,
    list,
    locale,
    item,
    url,
    state,
    ...keys,
    ...pairs,
  };
}

const isSameVideo = (query: Knex.QueryBuilder): Knex.QueryBuilder =>
  ['document_id', 'locale'].reduce(
    (joined, name) => joined.whereRaw('?? = ??', [`${VIDEOS}.${name}`, `${LEDGER_TABLE}.${name}`]),
    query.select('id')
  );

/** A video that was deleted past the Document Service leaves its entries behind. */
const itsVideo = (strapi: Core.Strapi): Knex.QueryBuilder => isSameVideo(videoTable(strapi));

/** For a query of videos. */
export const itsEntry = (strapi: Core.Strapi): Knex.QueryBuilder => isSameVideo(ledger(strapi));

export const isDeletedFrom = (list: string, entry: Entry): boolean =>
  entry.state === 'deleted' && [list, UNKNOWN_LIST].includes(entry.list);

/** Those of videos that exist, and of videos that someone deleted from this list. */
export const findEntries = (
  strapi: Core.Strapi,
  list: string,
  column: 'item' | keyof typeof PAIRS,
  values: (string | number)[]
): Promise<StoredEntry[]> =>
  read(
    strapi,
    ledger(strapi)
      .whereIn(column, [...new Set(values)])
      .where((known) =>
        known
          .where((deleted) =>
            deleted.where('state', 'deleted').whereIn('list', [list, UNKNOWN_LIST])
          )
          .orWhereExists(itsVideo(strapi))
      )
  );

export const hasEntries = async (strapi: Core.Strapi): Promise<boolean> =>
  Boolean(await execute(strapi, ledger(strapi).first('id')));

export const entriesOf = (strapi: Core.Strapi, documentIds: string[]): Promise<StoredEntry[]> =>
  read(strapi, ledger(strapi).whereIn('document_id', documentIds));

/** The imported videos that a list had at its last run. */
export async function* videosOfList(
  strapi: Core.Strapi,
  list: string
): AsyncGenerator<StoredEntry[]> {
  for (let after = 0; ; await yieldToRequests()) {
    const query = ledger(strapi)
      .where({ list, state: 'listed', is_imported: true })
      .where('id', '>', after);
    const entries = await read(
      strapi,
      query.whereExists(itsVideo(strapi)).orderBy('id').limit(1000)
    );
    if (!entries.length) return;
    after = entries[entries.length - 1].id;
    yield entries;
  }
}

export async function addEntries(strapi: Core.Strapi, entries: Entry[]): Promise<void> {
  if (entries.length) await execute(strapi, ledger(strapi).insert(entries.map(toRow)));
}

export async function setState(
  strapi: Core.Strapi,
  ids: number[],
  state: Entry['state']
): Promise<void> {
  for (const id of ids) await execute(strapi, ledger(strapi).where({ id }).update({ state }));
}

/** The caller holds the videos' locks, and has read `stored` under them. */
export async function saveEntries(
  strapi: Core.Strapi,
  entries: Entry[],
  stored: StoredEntry[]
): Promise<void> {
  const byVideo = groupBy(stored, guidOf);
  const added: Entry[] = [];
  const crowded: StoredEntry[] = [];
  for (const entry of entries) {
    const others = byVideo.get(guidOf(entry)) ?? [];
    const own = [entry.list, UNKNOWN_LIST]
      .map((list) => others.find((other) => other.list === list))
      .find(Boolean);
    if (!own) {
      added.push(entry);
      // A sheet that is saved under a new name each day would otherwise add an entry each day.
      const ofFiles = others.filter(({ url }) => !url).sort((a, b) => b.id - a.id);
      crowded.push(...ofFiles.slice(MOST_LISTS_A_VIDEO - 1));
    } else if (Object.entries(entry).some(([name, value]) => own[name as keyof Entry] !== value)) {
      await execute(strapi, ledger(strapi).where('id', own.id).update(toRow(entry)));
    }
  }
  await addEntries(strapi, added);
  await deleteRows(strapi, UID, idsOf(crowded));
}

/** So that a deleted video stays away from the lists that have it. */
export function rememberDeletions(strapi: Core.Strapi): void {
  strapi.documents.use(async ({ uid, action, params }, next) => {
    const result = await next();
    if (uid !== VIDEO_UID || action !== 'delete') return result;
    const entries = ledger(strapi).where('document_id', String(params.documentId));
    await setState(
      strapi,
      idsOf(await read(strapi, entries.whereNotExists(itsVideo(strapi)))),
      'deleted'
    );
    return result;
  });
}
