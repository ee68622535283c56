import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { aliased, videoTable } from '../catalogue/table';
import { MAIN_FEED } from '../feeds/feed';
import { listed } from '../feeds/queries';
import { PAGE_SIZE, toPage, type Group, type Page, type VideoRef } from '../shared';
import { yieldToRequests } from '../util/batches';

const REF = aliased(['documentId', 'locale']);
const WEEK_MS = 7 * 86_400_000;
const ROWS_A_STEP = 40_000;

type PublishedGroup = Exclude<Group, 'drafts'>;

/** Each group's rows, and the indexed order in which to read them. */
function rowsOf(strapi: Core.Strapi, group: PublishedGroup): [Knex.QueryBuilder, string] {
  const now = Date.now();
  const table = videoTable(strapi);
  const live = listed(strapi, MAIN_FEED);
  switch (group) {
    case 'listed':
      return [
        live.where('feed_order', '>', '').whereRaw("coalesce(left_out, '') = ''"),
        'feed_order desc',
      ];
    case 'scheduled':
      return [
        table.where('listed_from', '>', now).whereRaw('listed_until + 0 > ?', [now]),
        'listed_from, id',
      ];
    case 'expiring':
      return [live.whereBetween('listed_until', [now, now + WEEK_MS]), 'listed_until, id'];
    case 'expired':
      return [table.where('listed_until', '<=', now), 'listed_until desc, id desc'];
    case 'leftOut':
      return [live.where('left_out', '>', ''), 'left_out, id'];
  }
}

async function countOf(strapi: Core.Strapi, rows: Knex.QueryBuilder): Promise<number> {
  await yieldToRequests();
  const [{ total }]: { total?: unknown }[] = await strapi.db.connection
    .count({ total: '*' })
    .from(rows.as('counted'));
  return Number(total);
}

export const countGroup = (strapi: Core.Strapi, group: PublishedGroup): Promise<number> =>
  countOf(strapi, rowsOf(strapi, group)[0].select('id'));

/** Videos with no published version. No index holds just those, so Strapi's is read in steps. */
async function* draftSteps(strapi: Core.Strapi): AsyncGenerator<{ query: Knex.QueryBuilder }> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const rest: Knex.QueryBuilder = videoTable(strapi).where('document_id', '>', after);
    [after] = await rest
      .clone()
      .orderBy('document_id')
      .offset(ROWS_A_STEP)
      .limit(1)
      .pluck('document_id');
    if (after !== undefined) rest.where('document_id', '<=', after);
    rest.select(REF).groupBy('document_id', 'locale').havingRaw('count(published_at) = 0');
    // Wrapped, because a generator would run a bare query by awaiting it.
    yield { query: rest };
  }
}

export async function countDrafts(strapi: Core.Strapi): Promise<number> {
  let total = 0;
  for await (const { query } of draftSteps(strapi)) total += await countOf(strapi, query);
  return total;
}

async function draftsFrom(strapi: Core.Strapi, offset: number, limit: number): Promise<VideoRef[]> {
  const found: VideoRef[] = [];
  let toSkip = offset;
  for await (const { query } of draftSteps(strapi)) {
    const count = await countOf(strapi, query.clone());
    if (count > toSkip) {
      found.push(...(await query.orderBy(['document_id', 'locale']).offset(toSkip).limit(limit)));
    }
    if (found.length >= limit) break;
    toSkip = Math.max(toSkip - count, 0);
  }
  return found;
}

export async function pageOfGroup(
  strapi: Core.Strapi,
  group: Group,
  offset: number
): Promise<Page<VideoRef>> {
  const limit = PAGE_SIZE + 1;
  if (group === 'drafts') return toPage(await draftsFrom(strapi, offset, limit));
  const [rows, order] = rowsOf(strapi, group);
  return toPage(await rows.select(REF).orderByRaw(order).offset(offset).limit(limit));
}
