import type { Core } from '@strapi/strapi';

import { lockIds } from '../db/locks';
import { atomically, execute, tableOf } from '../db/transactions';
import { PLUGIN_ID } from '../shared';
import { STORE } from '../strapi/database';

/* Small values that all instances share, in Strapi's core store. */

const STORED_IN = { type: 'plugin', name: PLUGIN_ID };

export const readState = async <Value>(strapi: Core.Strapi, key: string): Promise<Value | null> =>
  (await strapi.store.get({ ...STORED_IN, key })) as Value | null;

export const writeState = (strapi: Core.Strapi, key: string, value: unknown): Promise<void> =>
  strapi.store.set({ ...STORED_IN, key, value });

/** Written at first boot, so its row is always there to lock. */
export const DERIVATION_KEY = 'derivation';

/** A transaction that takes turns with its like on every instance. */
export async function oneAtATime<Result>(
  strapi: Core.Strapi,
  work: () => Promise<Result>
): Promise<Result> {
  const row = tableOf(strapi, STORE.uid).where('key', STORE.keyPrefix + DERIVATION_KEY);
  const ids = await execute<number[]>(strapi, row.pluck('id'));
  return atomically(strapi, async () => {
    await lockIds(strapi, STORE.uid, ids);
    return work();
  });
}
