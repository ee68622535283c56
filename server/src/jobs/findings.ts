import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { deleteRows } from '../db/dialect';
import { atomically, idsOf } from '../db/transactions';
import { PAGE_SIZE, scrub, toPage, type FindingsByKind, type Page } from '../shared';
import { addModel } from '../strapi/database';
import { inBatches, yieldToRequests } from '../util/batches';

/* What checks and sources have to report. All of it can be found again. */

const UID = 'plugin::video-sitemap.finding';
const TABLE = 'video_sitemap_findings';

export type FindingKind = keyof FindingsByKind;

export interface Finding<Kind extends FindingKind> {
  /** What it is about, for findings that are replaced one by one. */
  subject?: string;
  data: FindingsByKind[Kind];
}

export function addFindingsModel(strapi: Core.Strapi): void {
  const types = { id: 'increments', kind: 'string', subject: 'string', data: 'json' };
  addModel(strapi, 'finding', TABLE, types, [['kind', 'id'], ['subject']]);
}

export async function addFindings<Kind extends FindingKind>(
  strapi: Core.Strapi,
  kind: Kind,
  findings: Finding<Kind>[]
): Promise<void> {
  for await (const batch of inBatches(findings, 250)) {
    const data = batch.map(({ subject, data }) => ({ kind, subject, data: scrub(data) }));
    await strapi.db.query(UID).createMany({ data });
  }
}

export async function clearSubjects(strapi: Core.Strapi, subjects: string[]): Promise<void> {
  // By id: on MySQL, deleting by subject would lock gaps that other editors need.
  const old: { id: number }[] = await strapi.db
    .query(UID)
    .findMany({ select: ['id'], where: { subject: subjects } });
  await deleteRows(strapi, UID, idsOf(old));
}

export const findingTable = (strapi: Core.Strapi): Knex.QueryBuilder =>
  strapi.db.getConnection(TABLE);

/** Of a few findings, those that the reader may see, as they are shown. */
type Keep<Kind extends FindingKind, Shown> = (found: FindingsByKind[Kind][]) => Promise<Shown[]>;

/** In batches. */
export async function* findingsOf<Kind extends FindingKind>(
  strapi: Core.Strapi,
  kind: Kind
): AsyncGenerator<FindingsByKind[Kind][]> {
  for (let after = 0; ; await yieldToRequests()) {
    const rows: (Finding<Kind> & { id: number })[] = await strapi.db
      .query(UID)
      .findMany({ where: { kind, id: { $gt: after } }, orderBy: 'id', limit: 250 });
    if (!rows.length) return;
    after = rows[rows.length - 1].id;
    yield rows.map(({ data }) => data);
  }
}

export async function pageOfFindings<Kind extends FindingKind, Shown>(
  strapi: Core.Strapi,
  kind: Kind,
  offset: number,
  keep: Keep<Kind, Shown>
): Promise<Page<Shown>> {
  const found: Shown[] = [];
  let toSkip = offset;
  for await (const batch of findingsOf(strapi, kind)) {
    const kept = await keep(batch);
    found.push(...kept.slice(toSkip));
    if (found.length > PAGE_SIZE) break;
    toSkip = Math.max(toSkip - kept.length, 0);
  }
  return toPage(found);
}

export async function findingsAbout<Kind extends FindingKind>(
  strapi: Core.Strapi,
  subjects: string[]
): Promise<FindingsByKind[Kind][]> {
  const rows: Finding<Kind>[] = await strapi.db
    .query(UID)
    .findMany({ where: { subject: subjects }, orderBy: 'id' });
  return rows.map(({ data }) => data);
}

/** Format 1 kept a check's findings under no subject. */
export async function nameSubjects(
  strapi: Core.Strapi,
  subjectOf: (data: FindingsByKind['check']) => string
): Promise<void> {
  const query = strapi.db.query(UID);
  for (; ; await yieldToRequests()) {
    const rows: (Finding<'check'> & { id: number })[] = await query.findMany({
      where: { kind: 'check', subject: null },
      limit: 50,
    });
    if (!rows.length) return;
    await atomically(strapi, async () => {
      for (const { id, data } of rows) {
        await query.updateMany({ where: { id }, data: { subject: subjectOf(data) } });
      }
    });
  }
}

export async function countFindings<Kind extends FindingKind>(
  strapi: Core.Strapi,
  kind: Kind,
  keep: Keep<Kind, unknown>
): Promise<number> {
  let total = 0;
  for await (const batch of findingsOf(strapi, kind)) total += (await keep(batch)).length;
  return total;
}
