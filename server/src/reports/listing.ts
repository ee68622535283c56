import type { Core } from '@strapi/strapi';

import type { ImportMemory, Row } from '../catalogue/columns';
import { NEVER } from '../catalogue/derive';
import { restoreDates } from '../catalogue/exact-dates';
import { aliased, guidOf, versionsOf, VIDEO_COLUMNS, videoTable } from '../catalogue/table';
import type { Versions } from '../catalogue/table';
import { linkTo } from '../ingest/sources/entry-ref';
import { findingsAbout } from '../jobs/findings';
import type { App } from '../settings';
import { checkVideo, fromJson, isUnset, linksOf } from '../shared';
import type {
  Bases,
  CheckFinding,
  ListedVideo,
  Listing,
  Problem,
  Unchecked,
  VideoRef,
} from '../shared';
import { groupBy } from '../util/batches';

const COLUMNS = [
  ...VIDEO_COLUMNS,
  ...aliased([
    'listedFrom',
    'listedUntil',
    'feedOrder',
    'modifiedOrder',
    'imported',
    'sourceEntry',
    'sourceMemory',
    'absenceCauses',
  ]),
];

const causesIn = (row?: Row): Problem[] => (fromJson(row?.absenceCauses) as Problem[] | null) ?? [];

/** Where it is known why a value is missing, that is said in place of "this is required". */
export function withCauses(problems: Problem[], causes: Problem[]): Problem[] {
  const refusal = causes.filter(({ code }) => code === 'providerRefuses');
  const causeOf = ({ field, code }: Problem): Problem | undefined =>
    code === 'required' || code === 'noMedia'
      ? causes.find((cause) => cause.field === field)
      : undefined;
  return refusal.length ? refusal : problems.map((problem) => causeOf(problem) ?? problem);
}

/** The causes that still hold, and that the listing does not give. */
export function notesOn({ draft, live }: Versions, listing: Listing): Problem[] {
  const row = live ?? draft;
  const told = listing.state === 'leftOut' ? listing.problems.map(({ code }) => code) : [];
  return causesIn(row).filter(
    ({ field, code }) =>
      !told.includes(code) && (code === 'awaitingProvider' || isUnset(row?.[field]))
  );
}

/** Whether the published version is in the sitemap now, and if not, why. */
export function listingOf(live: Row | undefined, bases: Bases): Listing {
  if (!live) return { state: 'draft' };
  if (live.pageHash === null) return { state: 'leftOut', reason: 'unindexed', problems: [] };
  const [from, until] = [Number(live.listedFrom), Number(live.listedUntil)];
  if (until <= Date.now()) return { state: 'expired', date: until };
  if (from > Date.now()) return { state: 'scheduled', date: from };
  const { valid, problems } = checkVideo(live, bases);
  if (!valid) {
    return { state: 'leftOut', reason: 'invalid', problems: withCauses(problems, causesIn(live)) };
  }
  return live.leftOut === 'duplicate' || live.leftOut === 'pageFull'
    ? { state: 'leftOut', reason: live.leftOut, problems }
    : { state: 'listed', until: until === NEVER ? undefined : until };
}

/** What an import had to leave empty, and still is. It may have been an embargo or a restriction. */
export function unreadIn({ draft, live }: Versions, values: Unchecked): Problem[] {
  const memory = live ? undefined : (fromJson(draft?.imported) as ImportMemory | null | undefined);
  return (memory?.unreadable ?? [])
    .filter((field) => isUnset(values[field]))
    .map((field) => ({ field, code: 'unread' }));
}

/** The versions of each video, in the order asked for. */
export async function findVersions({ strapi }: App, refs: VideoRef[]): Promise<Versions[]> {
  const documentIds = refs.map(({ documentId }) => documentId);
  const rows: Row[] = await videoTable(strapi).select(COLUMNS).whereIn('document_id', documentIds);
  const byVideo = groupBy(restoreDates(rows), guidOf);
  return refs.map((ref) => versionsOf(byVideo.get(guidOf(ref))));
}

/** What a video's findings are stored under. */
export const subjectOf = (ref: VideoRef): string => `check ${guidOf(ref)}`;

/** All that checks have found of each video, in the order asked for. */
export async function storedFindings(
  strapi: Core.Strapi,
  refs: VideoRef[]
): Promise<CheckFinding[][]> {
  const byVideo = groupBy(await findingsAbout<'check'>(strapi, refs.map(subjectOf)), guidOf);
  return refs.map((ref) => byVideo.get(guidOf(ref))?.at(-1)?.findings ?? []);
}

/** A finding says nothing of a video that no longer has its URL. */
function atPresentUrls(findings: CheckFinding[], rows: Row[], bases: Bases): CheckFinding[] {
  const links = findings.length ? rows.flatMap((row) => linksOf(checkVideo(row, bases).video)) : [];
  return findings.filter(({ field, url }) =>
    links.some((link) => link.field === field && link.url === url)
  );
}

export async function describeVideos(app: App, refs: VideoRef[]): Promise<ListedVideo[]> {
  const { bases } = app.settings;
  const findings = await storedFindings(app.strapi, refs);
  return (await findVersions(app, refs)).map(({ draft, live }, at) => {
    const { title, sourceEntry, restriction, platform, expirationDate } = live ?? draft ?? {};
    const listing = listingOf(live, bases);
    return {
      documentId: refs[at].documentId,
      locale: refs[at].locale,
      title: (title as string | undefined) ?? null,
      listing,
      draftProblems:
        draft && !live ? [...checkVideo(draft, bases).problems, ...unreadIn({ draft }, draft)] : [],
      notes: notesOn({ draft, live }, listing),
      findings: atPresentUrls(findings[at], [draft ?? [], live ?? []].flat(), bases),
      rights: { restriction: fromJson(restriction), platform: fromJson(platform), expirationDate },
      source: sourceEntry ? linkTo(app.strapi, sourceEntry) : undefined,
    };
  });
}
