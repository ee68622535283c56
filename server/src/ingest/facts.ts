import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { execute } from '../db/transactions';
import { addModel } from '../strapi/database';
import { inBatches } from '../util/batches';
import { hashToText } from '../util/hash';

/* What is known of things outside the catalogue: a provider's answer, or what became of a file. */

export const FACTS_TABLE = 'video_sitemap_facts';

export const addFactsModel = (strapi: Core.Strapi): void =>
  addModel(strapi, 'fact', FACTS_TABLE, { id: 'increments', subject: 'string', data: 'text' }, [
    ['subject'],
  ]);

const facts = (strapi: Core.Strapi): Knex.QueryBuilder => strapi.db.getConnection(FACTS_TABLE);

/** Of any length and letter case, in a column that MySQL compares without case. */
export const toSubject = (key: string): string => hashToText(key, 20);

export async function readFacts<Fact>(
  strapi: Core.Strapi,
  subjects: string[]
): Promise<Map<string, Fact>> {
  const found = new Map<string, Fact>();
  for await (const batch of inBatches(new Set(subjects), 2000)) {
    const query = facts(strapi).select('subject', 'data').whereIn('subject', batch).orderBy('id');
    for (const { subject, data } of await execute<Record<string, string>[]>(strapi, query)) {
      found.set(subject, JSON.parse(data));
    }
  }
  return found;
}

/** Undefined forgets it. */
export async function saveFact(strapi: Core.Strapi, subject: string, fact?: object): Promise<void> {
  const old = await execute<number[]>(strapi, facts(strapi).where({ subject }).pluck('id'));
  // The new one comes first, so that no reader finds neither.
  if (fact) await execute(strapi, facts(strapi).insert({ subject, data: JSON.stringify(fact) }));
  if (old.length) await execute(strapi, facts(strapi).whereIn('id', old).delete());
}
