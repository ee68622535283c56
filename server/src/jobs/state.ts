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

/** The value whose row is locked. Instances of every version must agree on it. */
const LOCK_KEY = 'derivation';

export async function createLock(strapi: Core.Strapi): Promise<void> {
  if (!(await readState(strapi, LOCK_KEY))) await writeState(strapi, LOCK_KEY, {});
}

/** A transaction that takes turns with its like on every instance. */
export async function oneAtATime<Result>(
  strapi: Core.Strapi,
  work: () => Promise<Result>
): Promise<Result> {
  const row = tableOf(strapi, STORE.uid).where('key', STORE.keyPrefix + LOCK_KEY);
  const ids = await execute<number[]>(strapi, row.pluck('id'));
  return atomically(strapi, async () => {
    await lockIds(strapi, STORE.uid, ids);
    return work();
  });
}
