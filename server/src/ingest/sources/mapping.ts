import type { Core, UID } from '@strapi/strapi';

import type { AnySource, App, Settings } from '../../settings';
import {
  MEDIA_FIELDS,
  withUrls,
  LIMITS,
  pathOfUpload,
  shorten,
  withoutExpiringSignature,
  type Source,
} from '../../shared';
import { defaultLocale } from '../../strapi/plugins';
import { describeError } from '../../util/background';
import { inBatches } from '../../util/batches';
import { toSourceEntry } from './entry-ref';
import { pageOf } from './page';
import { planOf } from './plan';
import { innerUidsOf, recordsIn, valuesIn } from './schema';
import type { Entry, Findings, Given, Mapped } from './types';
import { callMapping } from './with-code';
import { findVideos, titleOf } from './without-code';

export const wherePublished = (documentIds: string[]): object => ({
  documentId: documentIds,
  publishedAt: { $notNull: true },
});

/** For `toVideos`, as the app's own code would get them. */
export function findPublished(
  strapi: Core.Strapi,
  source: AnySource,
  documentIds: string[]
): Promise<unknown[]> {
  if (!source.toVideos) {
    return strapi.db.query(source.uid).findMany({
      ...planOf(strapi, source).query,
      where: wherePublished(documentIds),
      orderBy: 'id',
    });
  }
  return strapi.documents(source.uid as UID.ContentType).findMany({
    filters: { documentId: { $in: documentIds } },
    status: 'published',
    locale: '*',
    populate: source.populate as never,
  });
}

async function asEntries(strapi: Core.Strapi, found: unknown[]): Promise<Entry[]> {
  const rows = found as Entry[];
  const fallback = rows.some(({ locale }) => !locale) ? await defaultLocale(strapi) : '';
  const entries = rows.map((entry) => ({ ...entry, locale: entry.locale || fallback }));
  // Strapi can leave two published rows after concurrent publishes.
  return [
    ...new Map(entries.map((entry) => [`${entry.documentId} ${entry.locale}`, entry])).values(),
  ];
}

const usesOf = (strapi: Core.Strapi, uid: string, entry: Entry): string[] =>
  [...valuesIn(strapi, uid, entry)].flatMap(([attribute, value]) =>
    /^(?:media|relation)$/.test(attribute.type)
      ? recordsIn(value).map(({ documentId }) =>
          toSourceEntry({ uid: innerUidsOf(attribute)[0], documentId: String(documentId) })
        )
      : []
  );

/** Neither a signature nor the address at which an editor had the admin panel open belongs in a row. */
function withLastingUrls(video: Given, { bases, formerMediaUrls }: Settings): Given {
  for (const values of [video.own, video.fallback ?? {}]) {
    for (const field of MEDIA_FIELDS.filter((name) => values[name])) {
      values[field] = withUrls(
        field,
        values[field],
        (url) => pathOfUpload(url, bases, formerMediaUrls) || withoutExpiringSignature(url)
      );
    }
  }
  return video;
}

async function findingsIn(
  { strapi, settings }: App,
  source: AnySource,
  entry: Entry
): Promise<Findings> {
  const found = source.toVideos
    ? await callMapping(strapi, source as Source, entry)
    : findVideos(strapi, source, entry);
  const { problems } = found;
  const limit = LIMITS.videosPerEntry;
  if (found.videos.length > limit) {
    problems.push({ field: 'contentLoc', code: 'tooManyVideos', values: { limit } });
  }
  const videos = found.videos.slice(0, limit).map((video) => withLastingUrls(video, settings));
  if (!source.page || videos.every(({ own }) => own.loc)) return { videos, problems };
  const loc = pageOf(strapi, source.uid, source.page, entry);
  if (typeof loc !== 'string') {
    return { videos: videos.filter(({ own }) => own.loc), problems: [...problems, loc] };
  }
  return {
    videos: videos.map((video) => ({ ...video, own: { ...video.own, loc: video.own.loc || loc } })),
    problems,
  };
}

const asMapped = (source: AnySource, entry: Entry): Mapped => ({
  documentId: entry.documentId,
  locale: entry.locale,
  publishedAt: entry.publishedAt,
  title: shorten(titleOf(entry, source.mainField) ?? entry.documentId, 100),
  videos: [],
  problems: [],
  uses: [],
});

/** The published versions of these entries, with nothing read of them, so that their videos stay. */
export async function unreadEntries(
  { strapi }: App,
  source: AnySource,
  documentIds: string[]
): Promise<Mapped[]> {
  const found = await strapi.db
    .query(source.uid)
    .findMany({ select: ['documentId', 'locale'], where: wherePublished(documentIds) });
  return (await asEntries(strapi, found)).map((entry) => ({
    ...asMapped(source, entry),
    keepsVideos: true,
  }));
}

const failure = (error: unknown): Pick<Mapped, 'error'> => ({
  error: shorten(describeError(error), 500),
});

/** A mapping that fails is reported and never thrown, so that it cannot block an entry. */
export async function mapEntries(
  app: App,
  source: AnySource,
  documentIds: string[]
): Promise<Mapped[]> {
  const { strapi } = app;
  try {
    if (!source.toVideos) planOf(strapi, source);
  } catch (error) {
    return (await unreadEntries(app, source, documentIds)).map((entry) => ({
      ...entry,
      ...failure(error),
      // What the source names may have been made private.
      keepsVideos: false,
    }));
  }
  const mapped: Mapped[] = [];
  const entries = await asEntries(strapi, await findPublished(strapi, source, documentIds));
  for await (const [entry] of inBatches(entries, 1)) {
    const uses = usesOf(strapi, source.uid, entry);
    const found = await findingsIn(app, source, entry).catch(failure);
    mapped.push({ ...asMapped(source, entry), ...found, uses });
  }
  return mapped;
}
