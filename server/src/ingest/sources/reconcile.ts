import { SAVE_BATCH } from '../../catalogue/bulk';
import type { Row } from '../../catalogue/columns';
import { overridesOf } from '../../catalogue/overrides';
import {
  documentIdsWhere,
  guidOf,
  lockVideos,
  setColumns,
  versionsOf,
} from '../../catalogue/table';
import { deleteRows, deleteUnseen } from '../../db/dialect';
import { idsOf } from '../../db/transactions';
import { addFindings, clearSubjects, type Finding } from '../../jobs/findings';
import type { App } from '../../settings';
import { isUnset, shorten, VIDEO_UID, type Problem, type SyncResult } from '../../shared';
import { groupBy, inBatches } from '../../util/batches';
import { applyBatch, currentOf, type Target } from '../apply';
import type { Decision } from '../decision';
import { UNKNOWN_LIST } from '../memory';
import { answersTo, askLater, subjectOfLink, type Answer } from '../providers/answers';
import { complete } from './complete';
import { fromSourceEntry, linkTo, toSourceEntry } from './entry-ref';
import { documentIdsFor } from './identity';
import { isLocalised } from './schema';
import type { Mapped } from './types';
import { saveUses } from './uses';

interface Placing {
  targets: Target[];
  /** What could not be made a video. */
  findings: Finding<'sync'>[];
  /** Stored rows that stay, though no target has them. */
  spared: Row[];
}

/** Finds the stored video of each that an entry gives. `rows` are the entry's, in every locale. */
function place(
  { strapi, settings }: App,
  uid: string,
  entry: Mapped,
  rows: Row[],
  answers: Map<string, Answer>
): Placing {
  const subject = toSourceEntry({ uid, documentId: entry.documentId });
  // A new default locale must not give new guids to the videos of a type that has no locales.
  const isSettled = isLocalised(strapi, uid) || rows.some((row) => row.locale === entry.locale);
  const locale = (!isSettled && rows[0]?.locale) || entry.locale;
  const stored = rows.filter((row) => row.locale === locale);
  const byId = groupBy(stored, (row) => row.documentId);
  const findings: Finding<'sync'>[] = [];
  const report = (title: unknown, problems: Problem[], error?: string): unknown =>
    findings.push({
      subject,
      data: {
        ...linkTo(strapi, subject),
        locale,
        title: shorten(String(title || entry.title), 100),
        problems,
        error,
      },
    });
  if (entry.error || entry.problems.length) report(entry.title, entry.problems, entry.error);

  const targets = new Map<string, Target>();
  documentIdsFor(subject, entry.videos, stored).forEach((documentId, at) => {
    const video = entry.videos[at];
    const versions = versionsOf(byId.get(documentId));
    const candidate = complete(
      video,
      settings.bases,
      video.link && answers.get(subjectOfLink(video.link)),
      currentOf(versions)
    );
    const { title, loc } = candidate.values;
    const source = { entry: subject, publishedAt: entry.publishedAt };
    if (candidate.unstorable.length) report(title, candidate.unstorable);
    else if (isUnset(loc)) report(title, [{ field: 'loc', code: 'required' }]);
    else if (targets.has(documentId)) report(title, [{ field: 'contentLoc', code: 'repeated' }]);
    else {
      targets.set(documentId, {
        candidate: { ...candidate, documentId, locale, source },
        versions,
      });
    }
  });
  // While something is broken, drafts stay, so that a mended video gets its date back.
  const spared = stored.filter((row) => entry.keepsVideos || (findings.length && !row.publishedAt));
  return { targets: [...targets.values()], findings, spared };
}

/** Deletes videos that their entries no longer give. A draft that editors have worked on stays while its entry exists. */
async function takeDown({ strapi }: App, uid: string, stale: Row[], rows: Row[]): Promise<void> {
  const edited = stale.filter((row) => row.sourceMemory && !row.publishedAt);
  const entryOf = (row: Row): string => fromSourceEntry(String(row.sourceEntry)).documentId;
  const entries: Row[] =
    edited.length && uid in strapi.contentTypes
      ? await strapi.db.query(uid).findMany({
          select: ['documentId', 'locale'],
          where: { documentId: [...new Set(edited.map(entryOf))] },
        })
      : [];
  const exists = (row: Row): boolean =>
    entries.some(
      ({ documentId, locale }) =>
        documentId === entryOf(row) && (locale ?? row.locale) === row.locale
    );
  const staying = new Set(edited.filter(exists));
  await deleteRows(strapi, VIDEO_UID, idsOf(stale.filter((row) => !staying.has(row))));

  const byVideo = groupBy(rows, guidOf);
  for (const live of stale.filter((row) => row.publishedAt && row.sourceMemory)) {
    const { draft } = versionsOf(byVideo.get(guidOf(live)));
    const sourceMemory = JSON.stringify({
      overridden: [],
      ...draft?.sourceMemory,
      lastLive: overridesOf(live),
    });
    await setColumns(strapi, draft ? [draft] : [], { sourceMemory });
  }
}

/** Makes the videos of these entries match `mapped`. The caller holds a transaction and the entries' locks. */
export async function reconcile(
  app: App,
  uid: string,
  documentIds: string[],
  mapped: Mapped[]
): Promise<SyncResult> {
  const { strapi } = app;
  const subjectOf = (documentId: string): string => toSourceEntry({ uid, documentId });
  const subjects = documentIds.map(subjectOf);
  const rows = await lockVideos(strapi, await documentIdsWhere(strapi, { sourceEntry: subjects }));
  const byEntry = groupBy(rows, (row) => row.sourceEntry);
  const links = mapped.flatMap(({ videos }) => videos.flatMap(({ link }) => link ?? []));
  const answers = await answersTo(app, links);

  const placings: Placing[] = [];
  const uses = new Map(subjects.map((subject) => [subject, new Set<string>()]));
  for await (const [entry] of inBatches(mapped, 1)) {
    const subject = subjectOf(entry.documentId);
    placings.push(place(app, uid, entry, byEntry.get(subject) ?? [], answers));
    const asked = entry.videos.flatMap(({ link }) => (link ? subjectOfLink(link) : []));
    for (const used of [...entry.uses, ...asked]) uses.get(subject)?.add(used);
  }
  const targets = placings.flatMap((placing) => placing.targets);
  const findings = placings.flatMap((placing) => placing.findings);
  const kept = new Set([
    ...targets.flatMap(({ versions }) => Object.values(versions)),
    ...placings.flatMap(({ spared }) => spared),
  ]);
  const stale = rows.filter((row) => !kept.has(row));

  await takeDown(app, uid, stale, rows);
  if (!mapped.length) {
    await deleteUnseen(strapi, { sourceEntry: subjects, publishedAt: { $notNull: true } });
  }
  const decisions: Decision[] = [];
  for await (const batch of inBatches(targets, SAVE_BATCH)) {
    decisions.push(...(await applyBatch(app, batch, { publish: true, list: UNKNOWN_LIST })));
  }
  await clearSubjects(strapi, subjects);
  await addFindings(strapi, 'sync', findings);
  await saveUses(strapi, uses);
  await askLater(app, links, answers);

  const valid = decisions.filter(({ problems }) => !problems.length);
  return {
    entries: mapped.length,
    created: valid.filter(({ outcome }) => outcome === 'created').length,
    updated: valid.filter(({ outcome }) => outcome === 'updated').length,
    removed: stale.filter((row) => row.publishedAt).length,
    problems: findings.length + decisions.length - valid.length,
  };
}
