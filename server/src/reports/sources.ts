import { aliased, videoTable } from '../catalogue/table';
import { tableOf } from '../db/transactions';
import { answersTo, subjectOfLink } from '../ingest/providers/answers';
import { complete } from '../ingest/sources/complete';
import { toSourceEntry } from '../ingest/sources/entry-ref';
import { mapEntries } from '../ingest/sources/mapping';
import { isLocalised } from '../ingest/sources/schema';
import { findingsAbout } from '../jobs/findings';
import type { AnySource, App } from '../settings';
import {
  checkVideo,
  mediaOf,
  type EntryVideos,
  type SourcePreview,
  type VideoRef,
} from '../shared';
import { inBatches } from '../util/batches';
import { describeVideos, withCauses } from './listing';

const SEARCHED_ENTRIES = 100;
const SHOWN_VIDEOS = 10;
const MOST_IN_A_PANEL = 200;

/** What a source would make of its latest entries. It writes nothing, and asks no provider. */
export async function previewSource(app: App, source: AnySource): Promise<SourcePreview> {
  const { bases } = app.settings;
  const latest = tableOf(app.strapi, source.uid).whereNotNull('published_at').orderBy('id', 'desc');
  const preview: SourcePreview = { entries: 0, videos: [] };
  for await (const batch of inBatches(
    new Set<string>(await latest.limit(SEARCHED_ENTRIES).pluck('document_id')),
    10
  )) {
    for (const { title: entry, videos, problems } of await mapEntries(app, source, batch)) {
      preview.entries++;
      if (problems.length) preview.videos.push({ entry, problems });
      const shown = videos.slice(0, SHOWN_VIDEOS);
      const answers = await answersTo(
        app,
        shown.flatMap(({ link }) => link ?? [])
      );
      for (const given of shown) {
        const { values, causes } = complete(
          given,
          bases,
          given.link && answers.get(subjectOfLink(given.link))
        );
        const { video, problems: broken } = checkVideo(values, bases);
        const media = mediaOf(video) ?? String(given.own.contentLoc ?? given.own.playerLoc);
        preview.videos.push({
          entry,
          title: video.title,
          page: video.loc ?? String(values.loc),
          media,
          problems: withCauses(broken, causes),
        });
      }
      if (preview.videos.length >= SHOWN_VIDEOS) {
        return { ...preview, videos: preview.videos.slice(0, SHOWN_VIDEOS) };
      }
    }
  }
  return preview;
}

/** The videos that the published version of an entry gives, and what it could not. */
export async function videosOfEntry(
  app: App,
  entry: VideoRef & { uid: string }
): Promise<EntryVideos> {
  const { strapi } = app;
  const subject = toSourceEntry(entry);
  const inLocale = isLocalised(strapi, entry.uid) ? { locale: entry.locale } : {};
  const live = videoTable(strapi)
    .where({ source_entry: subject, ...inLocale })
    .whereNotNull('published_at');
  // What needs mending comes first.
  const refs: VideoRef[] = await live
    .select(aliased(['documentId', 'locale']))
    .orderByRaw("case when left_out = 'broken' then 0 else 1 end, id")
    .limit(MOST_IN_A_PANEL);
  const unmade = await findingsAbout<'sync'>(strapi, [subject]);
  const videos = await describeVideos(app, refs);
  const told = videos.flatMap(({ listing, notes }) => [
    ...notes,
    ...('problems' in listing ? listing.problems : []),
  ]);
  return {
    videos,
    isWaiting: told.some(({ code }) => code === 'awaitingProvider'),
    unmade: unmade.filter(({ locale }) => locale === (inLocale.locale ?? locale)),
  };
}
