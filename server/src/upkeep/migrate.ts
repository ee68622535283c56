import type { Knex } from 'knex';

import { columnOf, type ImportMemory, type Row } from '../catalogue/columns';
import { keyHashOf, PLACE_FIELDS } from '../catalogue/keys';
import { pagesOf } from '../catalogue/lifecycles';
import { REDERIVE_BATCH, refreshRows } from '../catalogue/rederive';
import { aliased, videoTable } from '../catalogue/table';
import { execute } from '../db/transactions';
import type { AppWithFeeds } from '../feeds';
import { addEntries, itsEntry, keysOf, type Entry } from '../ingest/lists/ledger';
import { hasImportsId, UNKNOWN_LIST } from '../ingest/memory';
import { oneAtATime } from '../jobs/state';
import type { App } from '../settings';
import { FIELD_NAMES, FIELDS, fromJson } from '../shared';
import { inBatches, yieldToRequests } from '../util/batches';

/*
 * Rows of an earlier format come with an upgrade, but also later: from an instance that has not
 * been upgraded yet, or from `strapi import`. Such rows have higher ids, so the migration goes up
 * the ids and never ends. Each step is safe to repeat, on any instance.
 */

const IDS_A_STEP = 500;

/** Format 1 derived paths under the settings of the day. It derived all else but the key as format 2 does. */
function differsInFormat1(query: Knex.QueryBuilder): void {
  query.whereNull('key_hash').orWhere('left_out', 'invalid');
  for (const field of FIELD_NAMES.filter((name) => FIELDS[name].input === 'url')) {
    query.orWhereRaw("?? not like 'http%'", [columnOf(field)]);
  }
}

function isOutdated(query: Knex.QueryBuilder): void {
  query.where((old) => old.whereNull('stored_format').where(differsInFormat1));
  // Published by SQL, or while a transfer had switched lifecycles off.
  query.orWhere((underived) => underived.whereNotNull('published_at').whereNull('page_hash'));
}

/** Format 1 took the media's URL as it was written, which matters for a provider's or a signed one. */
async function withOldKey(rows: Knex.QueryBuilder): Promise<Row[]> {
  const columns = aliased(['id', 'documentId', 'keyHash', ...PLACE_FIELDS]);
  const old: Row[] = await rows.select(columns).whereNull('stored_format');
  return old.filter((row) => row.keyHash !== keyHashOf(row));
}

/** Gives an entry to each imported video that has none, so that a corrected row still finds it. */
async function enterImported({ strapi }: App, rows: () => Knex.QueryBuilder): Promise<void> {
  const unentered = (): Knex.QueryBuilder =>
    rows().whereNull('published_at').whereNotNull('imported').whereNotExists(itsEntry(strapi));
  if (!(await unentered().first('id'))) return;
  await oneAtATime(strapi, async () => {
    const columns = aliased(['documentId', 'locale', 'imported', ...PLACE_FIELDS]);
    const drafts = await execute<Row[]>(strapi, unentered().select(columns));
    const entries = drafts.map(({ documentId, locale, imported, ...values }): Entry => {
      const { isImported = hasImportsId(documentId) } = (fromJson(imported) ??
        {}) as Partial<ImportMemory>;
      return {
        list: UNKNOWN_LIST,
        documentId,
        locale,
        item: null,
        url: null,
        state: 'listed',
        isImported,
        ...keysOf(values),
      };
    });
    await addEntries(strapi, entries);
  });
}

/** Migrates the rows above an id, and yields how far it has come. */
export async function* migrateRows(app: AppWithFeeds, from: number): AsyncGenerator<number> {
  const { strapi, feeds } = app;
  const [{ highest }] = await videoTable(strapi).max({ highest: 'id' });
  const last = Number(highest);
  for (let after = from; after < last; await yieldToRequests()) {
    const upTo = Math.min(after + IDS_A_STEP, last);
    const ids: [number, number] = [after + 1, upTo];
    const rows = (): Knex.QueryBuilder => videoTable(strapi).whereBetween('id', ids);
    async function refresh(outdated: Row[]): Promise<void> {
      for await (const batch of inBatches(outdated, REDERIVE_BATCH)) {
        feeds.touch(pagesOf(await refreshRows(strapi, batch)));
      }
    }
    await refresh(
      await rows()
        .select(aliased(['id', 'documentId']))
        .where(isOutdated)
    );
    await refresh(await withOldKey(rows()));
    await enterImported(app, rows);
    yield (after = upTo);
  }
}
