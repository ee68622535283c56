import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { deleteRows } from '../../db/dialect';
import { execute, idsOf } from '../../db/transactions';
import { addTasks } from '../../jobs/tasks';
import { addModel } from '../../strapi/database';
import { inBatches, yieldToRequests } from '../../util/batches';

/* Which files, related entries and provider's links each entry's videos were made from. */

const UID = 'plugin::video-sitemap.use';
const TABLE = 'video_sitemap_uses';

interface Use {
  id: number;
  subject: string;
  used: string;
}

export const addUsesModel = (strapi: Core.Strapi): void =>
  addModel(strapi, 'use', TABLE, { id: 'increments', subject: 'string', used: 'string' }, [
    ['subject'],
    ['used', 'id'],
  ]);

export const useTable = (strapi: Core.Strapi): Knex.QueryBuilder => strapi.db.getConnection(TABLE);

/** Takes all that each entry uses now. The caller holds the entries' locks. */
export async function saveUses(strapi: Core.Strapi, uses: Map<string, Set<string>>): Promise<void> {
  const stored = await execute<Use[]>(
    strapi,
    useTable(strapi).whereIn('subject', [...uses.keys()])
  );
  await deleteRows(
    strapi,
    UID,
    idsOf(stored.filter(({ subject, used }) => !uses.get(subject)?.delete(used)))
  );
  const added = [...uses].flatMap(([subject, own]) => [...own].map((used) => ({ subject, used })));
  for await (const batch of inBatches(added, 250)) {
    await execute(strapi, useTable(strapi).insert(batch));
  }
}

export const isUsed = async (strapi: Core.Strapi, used: string): Promise<boolean> =>
  Boolean(await useTable(strapi).where({ used }).first('id'));

export async function* usersOf(strapi: Core.Strapi, used: string): AsyncGenerator<string> {
  for (let after = 0; ; await yieldToRequests()) {
    const uses: Use[] = await useTable(strapi)
      .where({ used })
      .where('id', '>', after)
      .orderBy('id')
      .limit(500);
    if (!uses.length) return;
    after = uses[uses.length - 1].id;
    yield* uses.map(({ subject }) => subject);
  }
}

/** Has the entries that use these read again, after the commit. */
export const announceChange = (strapi: Core.Strapi, used: string[]): Promise<void> =>
  addTasks(
    strapi,
    'used',
    used.map((subject) => ({ subject }))
  );
