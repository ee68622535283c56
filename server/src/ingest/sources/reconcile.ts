import type { Core, UID } from '@strapi/strapi';

import { saveVideos, type Save } from '../../catalogue/bulk';
import type { Row } from '../../catalogue/columns';
import { lockRows } from '../../catalogue/locks';
import { defaultLocale, guidOf, versionsOf } from '../../catalogue/table';
import { deleteRows, readsSnapshot } from '../../db/transactions';
import { addFindings, clearSubjects } from '../../jobs/findings';
import type { App } from '../../settings';
import { FIELD_NAMES } from '../../shared/fields';
import { VIDEO_UID } from '../../shared/ids';
import type { Source, SyncResult } from '../../shared/public-types';
import { dueDate, normalForm } from '../../shared/rules/check';
import type { Bases, Unchecked } from '../../shared/video/types';
import { groupBy } from '../../util/batches';
import { combine } from '../../util/combine';
import { toSourceEntry } from './entry-ref';
import { mapEntry, type Entry, type Mapped } from './mapping';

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

async function mapEntries(app: App, source: Source, documentIds: string[]): Promise<Mapped[]> {
  const entries = (await findPublished(app.strapi, source, documentIds)) as Entry[];
  const fallback = entries.some(({ locale }) => !locale) ? await defaultLocale(app.strapi) : '';
  const mapped = new Map<string, Mapped>();
  for (const entry of entries) {
    const localised = { ...entry, locale: entry.locale || fallback };
    // Keyed, because Strapi can leave two published rows after concurrent publishes.
    mapped.set(guidOf(localised), await mapEntry(app, source, localised));
  }
  return [...mapped.values()];
}

const differs = (row: Row | undefined, values: Unchecked, bases: Bases): boolean =>
  !row ||
  FIELD_NAMES.some(
    (field) => normalForm(field, row[field], bases) !== normalForm(field, values[field], bases)
  );

function plan(mapped: Mapped[], rows: Row[], bases: Bases): { saves: Save[]; stale: Row[] } {
  const byVideo = groupBy(rows, guidOf);
  const byEntry = groupBy(rows, ({ sourceEntry }) => sourceEntry);
  const kept = new Set<Row | undefined>();
  const saves: Save[] = [];
  for (const { entry, sourceEntry, videos, problems } of mapped) {
    const { locale } = entry;
    for (const [documentId, { values: given, video }] of videos) {
      const versions = versionsOf(byVideo.get(guidOf({ documentId, locale })));
      const { draft, live } = versions;
      const earlier = (live ?? draft)?.publicationDate ?? entry.publishedAt;
      const publicationDate = dueDate(video, earlier) ?? given.publicationDate;
      const values = combine(given, { publicationDate, documentId, locale, sourceEntry });
      kept.add(draft).add(live);
      if (differs(live, values, bases) || differs(draft, values, bases)) {
        saves.push({ versions, values, publish: true });
      }
    }
    // While something is broken, drafts stay, so that a mended video gets its date back.
    for (const row of problems.length ? (byEntry.get(sourceEntry) ?? []) : []) {
      if (!row.publishedAt && row.locale === locale) kept.add(row);
    }
  }
  return { saves, stale: rows.filter((row) => !kept.has(row)) };
}

/** Makes the videos of these entries match them. The caller holds a transaction and their locks. */
export async function reconcile(app: App, uid: string, documentIds: string[]): Promise<SyncResult> {
  const { strapi, settings } = app;
  const source = settings.sources.find((candidate) => candidate.uid === uid);
  const mapped = source ? await mapEntries(app, source, documentIds) : [];
  const subjects = documentIds.map((documentId) => toSourceEntry({ uid, documentId }));
  const { saves, stale } = plan(
    mapped,
    await lockRows(strapi, { sourceEntry: subjects }),
    settings.bases
  );

  await deleteRows(strapi, VIDEO_UID, stale);
  // A snapshot may be older than the lock, and miss what a sync has just added.
  if (!mapped.length && (await readsSnapshot(strapi))) {
    await strapi.db.query(VIDEO_UID).deleteMany({ where: { sourceEntry: subjects } });
  }
  await saveVideos(strapi, saves, new Date());

  const findings = mapped.flatMap(({ sourceEntry, problems }) =>
    problems.map((data) => ({ subject: sourceEntry, data }))
  );
  await clearSubjects(strapi, subjects);
  await addFindings(strapi, 'sync', findings);

  const updated = saves.filter(({ versions }) => versions.live).length;
  return {
    entries: mapped.length,
    created: saves.length - updated,
    updated,
    removed: stale.filter((row) => row.publishedAt).length,
    problems: findings.length,
  };
}
