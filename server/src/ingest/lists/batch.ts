import type { Row } from '../../catalogue/columns';
import { guidOf, lockVideos, versionsOf } from '../../catalogue/table';
import { quoted, type VideoRef } from '../../shared';
import { newDocumentId } from '../../strapi/database';
import { groupBy } from '../../util/batches';
import { applyBatch, currentOf, type ApplyOptions, type Target } from '../apply';
import { isEditOf } from '../decide';
import { noteOn, refusalOf, type Decision } from '../decision';
import { DOCUMENT_ID } from '../files/csv-row';
import { memoryOf } from '../memory';
import { byPlace, standsOnItsPage, videosWhere, type Search } from './identify';
import { entriesOf, isDeletedFrom, saveEntries, type Entry } from './ledger';
import type { ListRow, Sought } from './rows';

export interface Run extends Search, ApplyOptions {
  /** The guids of the missing videos that this run takes down. */
  leaving: Set<string>;
  /** Brings back the videos that someone deleted. */
  restores?: boolean;
}

export interface Outcome extends Target {
  decision: Decision;
  isDeleted: boolean;
}

/** A video from another site's export keeps its id, and so its guid and its translations. */
const preferredId = ({ id = '', isExported, ownId }: Sought): string =>
  isExported && DOCUMENT_ID.test(id) ? id : ownId;

/** Keeps a row a draft for as long as the video that it may be stands on another page. */
async function holdTwins(
  { app, matches, leaving }: Run,
  rows: ListRow[],
  targets: Target[]
): Promise<void> {
  const twinIds = targets.map(({ versions: { draft, live } }, at) =>
    live ? undefined : (matches.twins.get(rows[at].sought.at) ?? draft?.imported?.twinOf)
  );
  const others = groupBy(await videosWhere(app, 'document_id', twinIds.filter(Boolean)), guidOf);
  targets.forEach(({ candidate }, at) => {
    const twin = { documentId: twinIds[at] ?? '', locale: candidate.locale };
    const versions = versionsOf(others.get(guidOf(twin)));
    if (!standsOnItsPage(versions) || matches.has(twin) || leaving.has(guidOf(twin))) return;
    const { title, loc } = (versions.live ?? versions.draft) as Row;
    const message =
      `${quoted(String(title))} on ${loc} has the same video and title, and this list lacks it. ` +
      `If ${candidate.values.loc} is a second page, publish this draft. If the video has moved, delete this draft and correct the page of the other.`;
    candidate.twinOf = twin.documentId;
    candidate.problems = [...candidate.problems, refusalOf(candidate, message, 'loc')];
  });
}

/** Imports rows of a run. The caller holds the transaction in which imports take turns. */
export async function importRows(run: Run, rows: ListRow[]): Promise<Outcome[]> {
  const { app, matches, list } = run;
  const { strapi } = app;
  const sought = rows.map((row) => row.sought);
  // Another import, or an editor, may have made the video since the run looked.
  await byPlace(run, sought.filter(matches.isOpen));
  const ids = sought.map((row) => matches.videoOf(row)?.documentId ?? preferredId(row));
  const videos = groupBy(await lockVideos(strapi, ids), guidOf);
  const entries = await entriesOf(strapi, ids);
  const deleted = new Set(entries.filter((entry) => isDeletedFrom(list, entry)).map(guidOf));

  function videoFor(row: Sought): VideoRef {
    const own = { documentId: preferredId(row), locale: row.locale };
    if (!videos.has(guidOf(own)) && !deleted.has(guidOf(own))) matches.claim(row, [own]);
    if (matches.isOpen(row)) matches.claim(row, [{ ...own, documentId: newDocumentId(strapi) }]);
    return matches.videoOf(row) as VideoRef;
  }
  const targets = rows.map(({ candidate, sought: row }): Target => {
    const video = videoFor(row);
    return {
      candidate: { ...candidate, ...video },
      versions: versionsOf(videos.get(guidOf(video))),
    };
  });
  await holdTwins(run, rows, targets);

  const isDeleted = ({ candidate, versions }: Target): boolean =>
    !run.restores && !currentOf(versions) && deleted.has(guidOf(candidate));
  const wanted = targets.filter((target) => !isDeleted(target));
  const decisions = await applyBatch(app, wanted, run);
  const outcomes = targets.map((target): Outcome => {
    const stayAway = noteOn(target.candidate, 'Skipped: someone deleted this video.');
    const decision = decisions[wanted.indexOf(target)] ?? {
      outcome: 'skipped',
      problems: [stayAway],
    };
    return { ...target, decision, isDeleted: isDeleted(target) };
  });

  const current = outcomes.flatMap(
    ({ candidate, versions, decision, isDeleted: isGone }, at): Entry[] => {
      const isUnrecorded = decision.outcome === 'skipped' && !isGone;
      // A notice of removal says too little to find the video by when it returns.
      if (isUnrecorded || candidate.withdrawn) return [];
      const { documentId, locale } = candidate;
      const { item = null, keys } = sought[at];
      // An export has not brought the videos that it edits, so it never misses them.
      const isImported =
        !isEditOf(candidate, versions) &&
        Boolean(memoryOf(currentOf(versions), app.settings.bases).isImported);
      const state = isGone ? 'deleted' : 'listed';
      return [{ list, url: run.url, documentId, locale, item, isImported, state, ...keys }];
    }
  );
  if (!run.dryRun) await saveEntries(strapi, current, entries);
  return outcomes;
}
