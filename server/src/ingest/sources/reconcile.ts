import type { Core, UID } from '@strapi/strapi';

import { documentIdsWhere, guidOf, lockVideos, versionsOf } from '../../catalogue/table';
import { deleteRows, deleteUnseen } from '../../db/dialect';
import { idsOf } from '../../db/transactions';
import { addFindings, clearSubjects, type Finding } from '../../jobs/findings';
import type { App } from '../../settings';
import { checkVideo, shorten, VIDEO_UID } from '../../shared';
import type { Problem, Source, SyncResult } from '../../shared';
import { defaultLocale } from '../../strapi/plugins';
import { describeError } from '../../util/background';
import { groupBy } from '../../util/batches';
import { applyBatch } from '../apply';
import { UNKNOWN_LIST } from '../memory';
import type { Placed } from '../types';
import { linkTo, toSourceEntry } from './entry-ref';
import { candidatesOf, type Entry } from './mapping';

export const findPublished = (
  strapi: Core.Strapi,
  { uid, populate }: Source,
  documentIds: string[]
): Promise<unknown[]> =>
  strapi.documents(uid as UID.ContentType).findMany({
    filters: { documentId: { $in: documentIds } },
    status: 'published',
    locale: '*',
    populate: populate as never,
  });

async function publishedEntries(
  { strapi }: App,
  source: Source,
  documentIds: string[]
): Promise<Entry[]> {
  const found = (await findPublished(strapi, source, documentIds)) as Entry[];
  const fallback = found.some(({ locale }) => !locale) ? await defaultLocale(strapi) : '';
  const entries = found.map((entry) => ({ ...entry, locale: entry.locale || fallback }));
  // Strapi can leave two published rows after concurrent publishes.
  return [...new Map(entries.map((entry) => [guidOf(entry), entry])).values()];
}

/**
 * Makes the videos of these entries match them. The caller holds a transaction and their locks.
 * A mapping that fails is reported and never thrown, so that it cannot block the entry.
 */
export async function reconcile(app: App, uid: string, documentIds: string[]): Promise<SyncResult> {
  const { strapi, settings } = app;
  const source = settings.sources.find((candidate) => candidate.uid === uid);
  const entries = source ? await publishedEntries(app, source, documentIds) : [];
  const findings: Finding<'sync'>[] = [];
  function report(entry: Entry, name: unknown, problems: Problem[], error?: string): void {
    const { documentId, locale } = entry;
    const subject = toSourceEntry({ uid, documentId });
    const title = [name, entry.title, entry.name, documentId].find(
      (text) => typeof text === 'string' && text
    );
    findings.push({
      subject,
      data: {
        ...linkTo(strapi, subject),
        locale,
        title: shorten(String(title), 100),
        problems,
        error,
      },
    });
  }

  const wanted = new Map<string, Placed>();
  for (const entry of entries) {
    const candidates = await candidatesOf(app, source as Source, entry).catch((error) =>
      report(entry, undefined, [], shorten(describeError(error), 500))
    );
    for (const candidate of candidates ?? []) {
      const { problems } = checkVideo(candidate.values, settings.bases);
      const broken = candidate.unstorable.length ? candidate.unstorable : problems;
      if (!broken.length && wanted.has(guidOf(candidate))) {
        broken.push({ field: 'contentLoc', code: 'repeated' });
      }
      if (broken.length) report(entry, candidate.values.title, broken);
      else wanted.set(guidOf(candidate), candidate);
    }
  }

  const subjects = documentIds.map((documentId) => toSourceEntry({ uid, documentId }));
  const rows = await lockVideos(strapi, await documentIdsWhere(strapi, { sourceEntry: subjects }));
  // While something is broken, drafts stay, so that a mended video gets its date back.
  const mending = new Set(findings.map(({ subject, data }) => `${subject} ${data.locale}`));
  const byGuid = groupBy(rows, guidOf);
  const targets = [...wanted].map(([guid, candidate]) => ({
    candidate,
    versions: versionsOf(byGuid.get(guid)),
  }));
  const kept = new Set(targets.flatMap(({ versions }) => Object.values(versions)));
  const stale = rows.filter(
    (row) => !kept.has(row) && (row.publishedAt || !mending.has(`${row.sourceEntry} ${row.locale}`))
  );
  await deleteRows(strapi, VIDEO_UID, idsOf(stale));
  if (!entries.length) await deleteUnseen(strapi, { sourceEntry: subjects });
  const decisions = await applyBatch(app, targets, { publish: true, list: UNKNOWN_LIST });
  await clearSubjects(strapi, subjects);
  await addFindings(strapi, 'sync', findings);

  return {
    entries: entries.length,
    created: decisions.filter(({ outcome }) => outcome === 'created').length,
    updated: decisions.filter(({ outcome }) => outcome === 'updated').length,
    removed: stale.filter((row) => row.publishedAt).length,
    problems: findings.length,
  };
}
