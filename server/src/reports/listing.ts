import type { ImportMemory, Row } from '../catalogue/columns';
import { NEVER } from '../catalogue/derive';
import { restoreDates } from '../catalogue/exact-dates';
import { aliased, guidOf, versionsOf, VIDEO_COLUMNS, videoTable } from '../catalogue/table';
import type { Versions } from '../catalogue/table';
import { linkTo } from '../ingest/sources/entry-ref';
import type { App } from '../settings';
import { checkVideo, fromJson, isUnset } from '../shared';
import type { Bases, ListedVideo, Listing, Problem, Unchecked, VideoRef } from '../shared';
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

export async function describeVideos(app: App, refs: VideoRef[]): Promise<ListedVideo[]> {
  const { bases } = app.settings;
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
      rights: { restriction: fromJson(restriction), platform: fromJson(platform), expirationDate },
      source: sourceEntry ? linkTo(app.strapi, sourceEntry) : undefined,
    };
  });
}
