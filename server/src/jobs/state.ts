import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { atomically, run } from '../db/transactions';
import { PLUGIN_ID } from '../shared/ids';

/* Small values that all instances share, in Strapi's core store. */

const entry = (key: string): { type: string; name: string; key: string } => ({
  type: 'plugin',
  name: PLUGIN_ID,
  key,
});

export const readState = async <Value>(strapi: Core.Strapi, key: string): Promise<Value | null> =>
  (await strapi.store.get(entry(key))) as Value | null;

export const writeState = (strapi: Core.Strapi, key: string, value: unknown): Promise<void> =>
  strapi.store.set({ ...entry(key), value });

/** Written at first boot, so its row is always there to lock. */
export const DERIVATION_KEY = 'derivation';

/** A transaction that takes turns with its like on every instance. */
export async function exclusively<Result>(
  strapi: Core.Strapi,
  work: () => Promise<Result>
): Promise<Result> {
  const table = (): Knex.QueryBuilder => strapi.db.getConnection('strapi_core_store_settings');
  // Found first, then locked by id: on MySQL, locking by key would lock the whole table.
  const ids = await run<number[]>(
    strapi,
    table().where('key', `plugin_${PLUGIN_ID}_${DERIVATION_KEY}`).pluck('id')
  );
  return atomically(strapi, async () => {
    await run(strapi, table().whereIn('id', ids).forUpdate());
    return work();
  });
}
