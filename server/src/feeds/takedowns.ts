import type { Row } from '../catalogue/columns';
import { NEVER, newStamp } from '../catalogue/derive';
import { restoreDates } from '../catalogue/exact-dates';
import type { Follower, Version } from '../catalogue/lifecycles';
import { modifiedOf } from '../catalogue/modified';
import { toOrder } from '../catalogue/order';
import { guidOf } from '../catalogue/table';
import { latestVideos } from '../db/dialect';
import { idsOf } from '../db/transactions';
import type { App, Terms } from '../settings';
import type { NamedFeed } from '../shared';
import { groupBy, inBatches } from '../util/batches';
import { videoUnder } from './filter';
import {
  noticesAbout,
  oldestKept,
  replaceNotices,
  type NewNotice,
  type StoredNotice,
} from './notices';

/* Keeps the notices true: a video that a feed has listed is either still in it, or has one. */

const VIDEOS_AT_ONCE = 200;
const LONGEST_SCAN_MS = 3_600_000;

/** A published version in one feed, from and until. */
export interface Stay {
  feed: string;
  documentId: string;
  guid: string;
  title: string;
  link: string;
  from: number;
  until: number;
  modified: number;
}

export function stayOf(feed: string, terms: Terms, row: Row): Stay | undefined {
  const video = row.feedOrder ? videoUnder(terms, row) : undefined;
  return (
    video && {
      feed,
      documentId: row.documentId,
      guid: guidOf(row),
      title: video.title,
      link: video.loc,
      from: Number(row.listedFrom),
      until: Number(row.listedUntil),
      modified: modifiedOf(row, terms.filter.download),
    }
  );
}

export const isListedNow = ({ from, until }: Stay, now = Date.now()): boolean =>
  from <= now && until > now;

const feedsWithNotices = ({ settings }: App): [string, NamedFeed][] =>
  Object.entries(settings.feeds).filter(([, { takedownDays }]) => takedownDays);

const staysOf = (app: App, rows: Row[]): Stay[] =>
  feedsWithNotices(app).flatMap(([feed, filter]) =>
    rows.flatMap((row) => stayOf(feed, { filter, bases: app.settings.bases }, row) ?? [])
  );

/** The scan that follows a change of settings may not have reached these rows yet. */
const formerStaysOf = (app: App, rows: Row[]): Stay[] =>
  feedsWithNotices(app).flatMap(([feed]) =>
    (app.settings.formerTerms[feed] ?? [])
      .filter(({ until }) => until > Date.now() - LONGEST_SCAN_MS)
      .flatMap((terms) =>
        rows
          .flatMap((row) => stayOf(feed, terms, row) ?? [])
          .filter(({ modified }) => modified <= terms.until)
      )
  );

const noticeOf = (
  { feed, guid, title, link, modified }: Stay,
  at: number,
  from: number
): NewNotice => ({
  feed,
  guid,
  title,
  link,
  left_at: at,
  shown_from: from,
  shown_until: NEVER,
  feed_order: toOrder(Math.max(at, modified + 1), guid),
  stamp: newStamp(),
});

/** The notices that one video should have in one feed. Those that can stay are the stored objects. */
function noticesFor(
  stored: StoredNotice[],
  before: Stay | undefined,
  stay: Stay | undefined,
  oldest: number
): NewNotice[] {
  const now = Date.now();
  const expiry =
    stay && stay.until !== NEVER && stay.modified < stay.until
      ? noticeOf(stay, stay.until, stay.until)
      : undefined;
  const ahead = expiry && expiry.left_at > now ? [expiry] : [];
  if (stay && isListedNow(stay, now)) return ahead;

  const shown = stored.find(
    ({ shown_from, shown_until }) => shown_from <= now && shown_until > now
  );
  // Shown at once on every instance, whatever its clock.
  const left = before && isListedNow(before, now) ? noticeOf(before, now, 0) : undefined;
  const current =
    shown ?? left ?? (expiry && !ahead.length && expiry.left_at > oldest ? expiry : undefined);
  if (!current) return ahead;
  const until = stay && stay.until > now ? stay.from : NEVER;
  return [current.shown_until === until ? current : { ...current, shown_until: until }, ...ahead];
}

/** Brings the notices of these videos up to date, given how they were `before`. Call it while they are locked. */
export async function updateNotices(
  app: App,
  documentIds: string[],
  before: Stay[]
): Promise<void> {
  const { strapi, settings } = app;
  const keyOf = ({ feed, guid }: Pick<Stay, 'feed' | 'guid'>): string => `${feed} ${guid}`;
  const earlier = groupBy(before, ({ documentId }) => documentId);
  for await (const documentId of inBatches(new Set(documentIds), VIDEOS_AT_ONCE)) {
    const rows = restoreDates(
      await latestVideos<Row>(strapi, { documentId, publishedAt: { $notNull: true } })
    );
    const [were, are] = [documentId.flatMap((id) => earlier.get(id) ?? []), staysOf(app, rows)];
    const stored = await noticesAbout(strapi, [
      ...new Set([...were.map(({ guid }) => guid), ...rows.map(guidOf)]),
    ]);
    const [wereBy, areBy, storedBy] = [
      groupBy(were, keyOf),
      groupBy(are, keyOf),
      groupBy(stored, keyOf),
    ];
    const wanted = [...groupBy([...were, ...are, ...stored], keyOf)].flatMap(([key, [{ feed }]]) =>
      noticesFor(
        storedBy.get(key) ?? [],
        wereBy.get(key)?.[0],
        areBy.get(key)?.[0],
        oldestKept(settings.feeds[feed] ?? {})
      )
    );
    const kept = new Set<NewNotice>(stored);
    const added = wanted
      .filter((notice) => !kept.has(notice))
      .map((notice) => ({ ...notice, id: undefined }));
    await replaceNotices(
      strapi,
      stored.filter((notice) => !wanted.includes(notice)),
      added
    );
  }
}

const isWhole = (row: Version): row is Row => 'title' in row;

export const followTakedowns =
  (app: App): Follower =>
  async (versions) => {
    if (!feedsWithNotices(app).length) return async () => undefined;
    const before: Stay[] = [];
    for await (const batch of inBatches(versions, VIDEOS_AT_ONCE)) {
      const rows = batch.every(isWhole)
        ? batch
        : restoreDates(await latestVideos<Row>(app.strapi, { id: idsOf(batch) }));
      before.push(...staysOf(app, rows), ...formerStaysOf(app, rows));
    }
    return (after) =>
      updateNotices(
        app,
        [...versions, ...after].map(({ documentId }) => documentId),
        before
      );
  };
