import type { Core } from '@strapi/strapi';

import { INDEXES, TABLE } from '../catalogue/columns';
import { VIDEO_UID } from '../shared/ids';
import { pluginOptions, videoSchema } from './schema';

/**
 * Adding a field in the Content-Type Builder copies the whole schema into the app, where it would
 * hide what later versions add or change. Ours always come from here; the user's stay.
 */
export function restoreOwnSchema(strapi: Core.Strapi): void {
  const type = strapi.contentType(VIDEO_UID);
  const own = videoSchema();
  const usersIndexes = (type.indexes as { name: string }[] | undefined)?.filter(
    ({ name }) => !INDEXES.some((index) => index.name === name)
  );
  Object.assign(type.attributes, own.attributes);
  Object.assign(type, {
    indexes: [...own.indexes, ...(usersIndexes ?? [])],
    options: { ...type.options, ...own.options },
    pluginOptions: { ...type.pluginOptions, ...pluginOptions },
  });
}

/** Strapi drops the tables of a disabled plugin at the next boot, but for those under this key. */
export async function persistTables(strapi: Core.Strapi): Promise<void> {
  const store = { type: 'core', key: 'persisted_tables' };
  const persisted = ((await strapi.store.get(store)) ?? []) as (string | { name: string })[];
  const known = persisted.map((table) => (typeof table === 'string' ? table : table.name));
  const linkTables = Object.values(strapi.db.metadata.get(VIDEO_UID).attributes).flatMap(
    (attribute) => ('joinTable' in attribute && attribute.joinTable?.name) || []
  );
  const missing = [...new Set([TABLE, ...linkTables])].filter((name) => !known.includes(name));
  if (!missing.length) return;
  await strapi.store.set({ ...store, value: [...persisted, ...missing.map((name) => ({ name }))] });
}
