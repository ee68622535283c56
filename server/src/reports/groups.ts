import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { leftOutMarks } from '../catalogue/marks';
import { aliased, videoTable } from '../catalogue/table';
import { MAIN_FEED } from '../feeds/feed';
import { listed } from '../feeds/queries';
import type { App } from '../settings';
import { PAGE_SIZE, toPage, type Group, type Page, type VideoRef } from '../shared';
import { yieldToRequests } from '../util/batches';

const REF = aliased(['documentId', 'locale']);
const WEEK_MS = 7 * 86_400_000;
const ROWS_A_STEP = 40_000;

type PublishedGroup = Exclude<Group, 'drafts'>;

/** Each group's rows, and the indexed order in which to read them. */
function rowsOf({ strapi, settings }: App, group: PublishedGroup): [Knex.QueryBuilder, string] {
  const now = Date.now();
  const table = videoTable(strapi);
  const live = listed(strapi, MAIN_FEED);
  const marks = leftOutMarks(settings.bases);
  switch (group) {
    case 'listed':
      return [
        live
          .where('feed_order', '>', '')
          .whereNotIn(strapi.db.connection.raw("coalesce(left_out, '')") as never, marks),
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
      return [live.whereIn('left_out', marks), 'left_out, id'];
  }
}

async function countOf(strapi: Core.Strapi, rows: Knex.QueryBuilder): Promise<number> {
  await yieldToRequests();
  const [{ total }]: { total?: unknown }[] = await strapi.db.connection
    .count({ total: '*' })
    .from(rows.as('counted'));
  return Number(total);
}

export const countGroup = (app: App, group: PublishedGroup): Promise<number> =>
  countOf(app.strapi, rowsOf(app, group)[0].select('id'));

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

export async function pageOfGroup(app: App, group: Group, offset: number): Promise<Page<VideoRef>> {
  const limit = PAGE_SIZE + 1;
  if (group === 'drafts') return toPage(await draftsFrom(app.strapi, offset, limit));
  const [rows, order] = rowsOf(app, group);
  return toPage(await rows.select(REF).orderByRaw(order).offset(offset).limit(limit));
}
