import type { Row, SourceMemory } from '../catalogue/columns';
import { pageHashOf } from '../catalogue/derive';
import { hashOfItem, modifiedOf } from '../catalogue/modified';
import { guidOf } from '../catalogue/table';
import { MAIN_FEED } from '../feeds/feed';
import { failedFilter, videoUnder } from '../feeds/filter';
import { jsonLdOf, rowsAround } from '../feeds/page-data';
import { toPages, validIn } from '../feeds/pages';
import { toScriptJson } from '../formats/json-ld';
import { mrssItem } from '../formats/mrss';
import { sitemapUrl, sitemapVideo } from '../formats/sitemap';
import type { App } from '../settings';
import { checkVideo, fromJson, mediaIdOf } from '../shared';
import type { Field, Problem, Preview, Unchecked, Video, VideoRef } from '../shared';
import { defaultLocale } from '../strapi/plugins';
import { findVersions, listingOf, notesOn, unreadIn } from './listing';

// Text has its brackets escaped, so this breaks only between elements.
const onLines = (markup: string): string => markup.trim().replaceAll('><', '>\n<');

/** The stored mark comes from the last build, which may not have followed a publish yet. */
async function withFreshMark(app: App, live: Row | undefined): Promise<Row | undefined> {
  if (!live || live.pageHash === null) return live;
  const { leftOut } = toPages(await rowsAround(app, live.pageHash), MAIN_FEED, app.settings.bases);
  return { ...live, leftOut: [...leftOut].find(([row]) => row.id === live.id)?.[1] ?? null };
}

async function hasTwin(app: App, ref: VideoRef, video: Partial<Video>): Promise<boolean> {
  const pageHash = pageHashOf(video.loc);
  if (pageHash === undefined) return false;
  return validIn(await rowsAround(app, pageHash), MAIN_FEED, app.settings.bases).some(
    (other) =>
      other.video.loc === video.loc &&
      mediaIdOf(other.video) === mediaIdOf(video) &&
      guidOf(other.row) !== guidOf(ref)
  );
}

function absentFrom({ settings }: App, video: Video, locale: string | null): Preview['absentFrom'] {
  return Object.entries(settings.feeds).flatMap(([feed, filter]) => {
    const failed = failedFilter(filter, video, locale);
    return failed ? { feed, filter: failed, wanted: [filter[failed]].flat().join(', ') } : [];
  });
}

/** A problem's values could tell of a field that the editor may not read, so none are given for those. */
function problemsWithUnseen(
  { settings }: App,
  values: Unchecked,
  unseen: Field[],
  draft?: Row
): Problem[] {
  const stored = Object.fromEntries(unseen.map((field) => [field, draft?.[field]]));
  return checkVideo({ ...values, ...stored }, settings.bases).problems.map((problem) =>
    unseen.includes(problem.field) ? { ...problem, values: undefined } : problem
  );
}

/** What the feeds would say of these values, beside the state of the published version. */
export async function previewOf(
  app: App,
  ref: VideoRef,
  values: Unchecked,
  unseen: Field[] = []
): Promise<Preview> {
  const [versions] = await findVersions(app, [ref]);
  const { valid, video } = checkVideo(values, app.settings.bases);
  const listing = listingOf(await withFreshMark(app, versions.live), app.settings.bases);
  const locale = ref.locale ?? (await defaultLocale(app.strapi));
  const { live } = versions;
  const published = live && videoUnder({ bases: app.settings.bases, filter: {} }, live);
  const isAsLive = live?.feedOrder && valid && hashOfItem(video) === hashOfItem(published);
  const judged = published ?? (valid && !unseen.length && video);
  const modified = isAsLive ? modifiedOf(live) : Date.now();
  const memories = Object.values(versions).map(
    (row) => fromJson(row?.sourceMemory) as SourceMemory | undefined
  );
  return {
    listing,
    notes: notesOn(versions, listing),
    overridden: [...new Set(memories.flatMap((memory) => memory?.overridden ?? []))],
    isDuplicate: await hasTwin(app, ref, video),
    problems: unseen.length ? problemsWithUnseen(app, values, unseen, versions.draft) : undefined,
    unread: unreadIn(versions, values),
    absentFrom: judged ? absentFrom(app, judged, locale) : [],
    output: valid
      ? {
          sitemap: onLines(sitemapUrl(video.loc, sitemapVideo(video))),
          mrss: onLines(mrssItem(video, guidOf(ref), modified)),
          jsonLd: toScriptJson(
            jsonLdOf(app.settings, { video, row: { locale, publishedAt: Date.now() } }),
            2
          ),
        }
      : undefined,
  };
}
