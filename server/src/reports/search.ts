import type { Knex } from 'knex';
import { isShownSql } from '../catalogue/audience';
import { TABLE } from '../catalogue/columns';
import { leftOutMarks } from '../catalogue/marks';
import { aliased, videoTable } from '../catalogue/table';
import { jsonAsText } from '../db/dialect';
import { MAIN_FEED } from '../feeds/feed';
import { SLICES } from '../feeds/plan';
import { listed } from '../feeds/queries';
import { boundsOf } from '../feeds/ranges';
import type { App } from '../settings';
import {
  PAGE_SIZE,
  toPage,
  type Group,
  type Page,
  type VideoFilter,
  type VideoRef,
} from '../shared';
import { whereVideo } from '../strapi/database';
import { yieldToRequests } from '../util/batches';

/* A count and its list are one query, so they agree. It runs in steps that let other requests through. */

export interface Search extends VideoFilter {
  /** The `where` of the videos that the user may read. */
  scope?: object;
}

type Query = Knex.QueryBuilder;
/** Wrapped, because a generator would run a bare query by awaiting it. */
type Steps = AsyncGenerator<{ query: Query }>;

const REF = aliased(['documentId', 'locale']);
const WEEK_MS = 7 * 86_400_000;
const ROWS_A_STEP = { id: 10_000, document_id: 40_000 };

/** These groups have an index of their own, and are read in its order. */
const ORDERS: Partial<Record<Group, string>> = {
  scheduled: 'listed_from, id',
  expiring: 'listed_until, id',
  expired: 'listed_until desc, id desc',
  leftOut: 'left_out, id',
};

function rowsOfGroup({ strapi, settings }: App, group?: Group): Query {
  const now = Date.now();
  const table = videoTable(strapi);
  const marks = leftOutMarks(settings.bases);
  const inSitemap = (): Query =>
    listed(strapi, MAIN_FEED).whereNotIn(
      strapi.db.connection.raw("coalesce(left_out, '')") as never,
      marks
    );
  const published = strapi.db
    .getConnection(`${TABLE} as other`)
    .select('other.id')
    .whereRaw('other.document_id = ??', [`${TABLE}.document_id`])
    .whereRaw("coalesce(other.locale, '') = coalesce(??, '')", [`${TABLE}.locale`])
    .whereNotNull('other.published_at');
  switch (group) {
    case 'listed':
      return inSitemap();
    case 'scheduled':
      return table.where('listed_from', '>', now).whereRaw('listed_until + 0 > ?', [now]);
    case 'expiring':
      return inSitemap().whereBetween('listed_until', [now, now + WEEK_MS]);
    case 'expired':
      return table.where('listed_until', '<=', now);
    case 'leftOut':
      return listed(strapi, MAIN_FEED).whereIn('left_out', marks);
    case 'drafts':
      return table.whereNull('published_at').whereNotExists(published);
    default:
      return table.where((any) => any.whereNotNull('published_at').orWhereNotExists(published));
  }
}

const containing = (text: string): string => `%${text.replace(/[!%_]/g, '!$&')}%`;

/** SQLite knows the letter case of ASCII only, so other letters are sought as people write them. */
function inAnyCase(text: string): Set<string> {
  const lower = text.toLowerCase();
  const capitalised = lower.replace(/\p{L}/u, (first) => first.toUpperCase());
  return new Set(/^[ -~]*$/.test(text) ? [text] : [text, lower, capitalised, text.toUpperCase()]);
}

function rowsOf(app: App, search: Search): Query {
  const { strapi } = app;
  const {
    title,
    locale,
    country,
    platform,
    hidden,
    tag,
    origin,
    expiresFrom,
    expiresBefore,
    scope,
  } = search;
  const rows = rowsOfGroup(app, search.group);
  const isLike = (column: string, text: string): Query =>
    rows.where((any) => {
      for (const spelling of inAnyCase(text)) {
        any.orWhereRaw(`${column} like lower(?) escape '!'`, [containing(spelling)]);
      }
    });
  if (title) isLike('lower(title)', title);
  if (tag) isLike(jsonAsText(strapi, 'tags'), JSON.stringify(tag));
  if (locale) rows.where({ locale });
  const not = hidden ? 'not ' : '';
  if (country) rows.whereRaw(not + isShownSql(strapi, 'restriction', country));
  if (platform) rows.whereRaw(not + isShownSql(strapi, 'platform', platform));
  if (origin) rows.whereRaw(`coalesce(source_entry, '') ${origin === 'source' ? '<>' : '='} ''`);
  if (origin && origin !== 'source') {
    rows[origin === 'import' ? 'whereNotNull' : 'whereNull']('imported');
  }
  if (expiresFrom) rows.where('expiration_date', '>=', new Date(expiresFrom));
  if (expiresBefore) rows.where('expiration_date', '<', new Date(expiresBefore));
  return scope ? whereVideo(strapi, rows, scope) : rows;
}

/** Downwards through an indexed column. */
async function* stepsAlong(app: App, search: Search, column: keyof typeof ROWS_A_STEP): Steps {
  for (let before: string | undefined; ; await yieldToRequests()) {
    const rest = (rows: Query): Query =>
      before === undefined ? rows : rows.where(column, '<', before);
    const [least] = await rest(videoTable(app.strapi))
      .orderBy(column, 'desc')
      .offset(ROWS_A_STEP[column])
      .limit(1)
      .pluck(column);
    const query = rest(rowsOf(app, search));
    yield { query: least ? query.where(column, '>=', least) : query };
    if (!least) return;
    before = least;
  }
}

async function* stepsInOrder(app: App, search: Search): Steps {
  if (search.group && search.group in ORDERS) yield { query: rowsOf(app, search) };
  else yield* stepsAlong(app, search, 'id');
}

/** A whole group is counted in an index, without reading a row. */
async function* stepsToCount(app: App, search: Search): Steps {
  const { group, ...filters } = search;
  const isWhole = !Object.values(filters).some(Boolean);
  if (isWhole && group === 'listed') {
    for (const slice of SLICES) {
      yield { query: rowsOf(app, search).whereBetween('page_hash', boundsOf(slice)) };
    }
  } else if (isWhole && (!group || group === 'drafts')) {
    yield* stepsAlong(app, search, 'document_id');
  } else yield* stepsInOrder(app, search);
}

async function countOf(rows: Query): Promise<number> {
  await yieldToRequests();
  const [{ total }] = await rows.clone().count({ total: '*' });
  return Number(total);
}

export async function countFound(app: App, search: Search): Promise<number> {
  let total = 0;
  for await (const { query } of stepsToCount(app, search)) total += await countOf(query);
  return total;
}

export async function pageOfFound(
  app: App,
  search: Search,
  offset: number
): Promise<Page<VideoRef>> {
  const order = (search.group && ORDERS[search.group]) ?? 'id desc';
  const found: VideoRef[] = [];
  let toSkip = offset;
  for await (const { query } of stepsInOrder(app, search)) {
    const count = toSkip ? await countOf(query) : Infinity;
    if (count > toSkip) {
      found.push(
        ...(await query
          .select(REF)
          .orderByRaw(order)
          .offset(toSkip)
          .limit(PAGE_SIZE + 1))
      );
    }
    if (found.length > PAGE_SIZE) break;
    toSkip = Math.max(toSkip - count, 0);
  }
  return toPage(found);
}

/** By document id, so that a video which is published meanwhile is still found, and once. */
export async function allFound(app: App, search: Search): Promise<VideoRef[]> {
  const found: VideoRef[][] = [];
  const steps =
    search.group && search.group in ORDERS
      ? stepsInOrder(app, search)
      : stepsAlong(app, search, 'document_id');
  for await (const { query } of steps) found.push(await query.select(REF));
  return found.flat();
}
