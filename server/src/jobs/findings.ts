import type { Core } from '@strapi/strapi';
import type { Knex } from 'knex';

import { deleteRows } from '../db/dialect';
import { idsOf } from '../db/transactions';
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

export async function clearFindings(strapi: Core.Strapi, kind: FindingKind): Promise<void> {
  await strapi.db.query(UID).deleteMany({ where: { kind } });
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

type Keep<Kind extends FindingKind> = (
  found: FindingsByKind[Kind][]
) => Promise<FindingsByKind[Kind][]>;

/** In batches, of each of which `keep` gives those that the reader may see. */
async function* findingsOf<Kind extends FindingKind>(
  strapi: Core.Strapi,
  kind: Kind,
  keep: Keep<Kind>
): AsyncGenerator<FindingsByKind[Kind][]> {
  for (let after = 0; ; await yieldToRequests()) {
    const rows: (Finding<Kind> & { id: number })[] = await strapi.db
      .query(UID)
      .findMany({ where: { kind, id: { $gt: after } }, orderBy: 'id', limit: 500 });
    if (!rows.length) return;
    after = rows[rows.length - 1].id;
    yield await keep(rows.map(({ data }) => data));
  }
}

export async function pageOfFindings<Kind extends FindingKind>(
  strapi: Core.Strapi,
  kind: Kind,
  offset: number,
  keep: Keep<Kind>
): Promise<Page<FindingsByKind[Kind]>> {
  const found: FindingsByKind[Kind][] = [];
  let toSkip = offset;
  for await (const kept of findingsOf(strapi, kind, keep)) {
    found.push(...kept.slice(toSkip));
    if (found.length > PAGE_SIZE) break;
    toSkip = Math.max(toSkip - kept.length, 0);
  }
  return toPage(found);
}

export async function findingsAbout(
  strapi: Core.Strapi,
  subject: string
): Promise<FindingsByKind['sync'][]> {
  const rows: Finding<'sync'>[] = await strapi.db
    .query(UID)
    .findMany({ where: { subject }, orderBy: 'id' });
  return rows.map(({ data }) => data);
}

export async function countFindings<Kind extends FindingKind>(
  strapi: Core.Strapi,
  kind: Kind,
  keep: Keep<Kind>
): Promise<number> {
  let total = 0;
  for await (const kept of findingsOf(strapi, kind, keep)) total += kept.length;
  return total;
}
