import type { Knex } from 'knex';

import { columnOf, type Row } from '../catalogue/columns';
import { pagesOf } from '../catalogue/lifecycles';
import { REDERIVE_BATCH, refreshRows } from '../catalogue/rederive';
import { aliased, videoTable } from '../catalogue/table';
import type { AppWithFeeds } from '../feeds';
import { FIELD_NAMES, FIELDS } from '../shared';
import { inBatches, yieldToRequests } from '../util/batches';

/*
 * Rows of an earlier format come with an upgrade, but also later: from an instance that has not
 * been upgraded yet, or from `strapi import`. Such rows have higher ids, so the migration goes up
 * the ids and never ends. Each step is safe to repeat, on any instance.
 */

const IDS_A_STEP = 2000;

/** Format 1 derived paths under the settings of the day. It derived all else as format 2 does. */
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

/** Migrates the rows above an id, and yields how far it has come. */
export async function* migrateRows(
  { strapi, feeds }: AppWithFeeds,
  from: number
): AsyncGenerator<number> {
  const [{ highest }] = await videoTable(strapi).max({ highest: 'id' });
  const last = Number(highest);
  for (let after = from; after < last; await yieldToRequests()) {
    const upTo = Math.min(after + IDS_A_STEP, last);
    const rows: Row[] = await videoTable(strapi)
      .select(aliased(['id', 'documentId']))
      .whereBetween('id', [after + 1, upTo])
      .where(isOutdated);
    for await (const batch of inBatches(rows, REDERIVE_BATCH)) {
      feeds.touch(pagesOf(await refreshRows(strapi, batch)));
    }
    yield (after = upTo);
  }
}
