import type { Core } from '@strapi/strapi';

import { FEED_INDEXES, modifiedIndex, TABLE } from '../catalogue/columns';
import { orderColumnOf } from '../catalogue/modified';
import { hasPartialIndexes } from '../db/dialect';
import { PLUGIN_ID } from '../shared';
import { indexNamesOf } from '../strapi/database';
import { describeError } from '../util/background';
import { hashToText } from '../util/hash';
import type { Feed } from './feed';

const PREFIX = 'video_sitemap_feed_';

function indexesOf(strapi: Core.Strapi, feed: Feed): { condition: string; columns: string[] }[] {
  const condition = hasPartialIndexes(strapi) ? feed.condition : '';
  const [sitemap, published] = FEED_INDEXES.map(({ columns }) => (condition ? [columns] : []));
  const mrss =
    feed.options.order === 'modified'
      ? [modifiedIndex(orderColumnOf(feed.filter.download))]
      : published;
  return [...sitemap, ...mrss].map((columns) => ({ condition, columns }));
}

/**
 * Gives each named feed its own partial copy of the feed indexes, so that a small feed is not
 * sought through a large catalogue. Only speed depends on them.
 */
export async function indexNamedFeeds(strapi: Core.Strapi, feeds: Feed[]): Promise<void> {
  const { db } = strapi;
  const wanted = new Map(
    feeds
      .flatMap((feed) => indexesOf(strapi, feed))
      .map((index) => [PREFIX + hashToText(JSON.stringify(index), 12), index])
  );
  try {
    const present = await indexNamesOf(strapi, TABLE);
    await db.getSchemaConnection().alterTable(TABLE, (table) => {
      for (const name of present) {
        if (name.startsWith(PREFIX) && !wanted.delete(name)) table.dropIndex([], name);
      }
      for (const [name, { columns, condition }] of wanted) {
        table.index(
          columns,
          name,
          condition ? { predicate: db.connection.whereRaw(condition) } : {}
        );
      }
    });
  } catch (error) {
    // Another instance may be booting too.
    strapi.log.warn(`[${PLUGIN_ID}] Named feeds were not indexed: ${describeError(error)}`);
  }
}
