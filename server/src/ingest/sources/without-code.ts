import type { Core } from '@strapi/strapi';

import type { AnySource } from '../../settings';
import { hasLibraryName, isSigned, recognise, willExpire, type Unchecked } from '../../shared';
import { contentsOf, imageOf } from './contents';
import { isAddress } from './embeds';
import { mediaKeyOf } from './identity';
import { valueAt } from './page';
import { allParts, planOf, type Part } from './plan';
import { startOf } from './rich-text';
import type { Entry, Findings, Given } from './types';

function firstText(texts: (() => string)[]): string | undefined {
  for (const read of texts) {
    const text = read();
    if (text) return text;
  }
  return undefined;
}

/** The Content Manager falls back on the id, or on any text that comes first. */
export const titleOf = (entry: Entry, mainField = ''): string | undefined =>
  [mainField, 'title', 'name', 'headline']
    .map((name) => (/^(?:documentId|locale)$/.test(name) ? undefined : entry[name]))
    .find(
      (text): text is string => typeof text === 'string' && Boolean(text.trim()) && !isAddress(text)
    );

/** The library's own signature is taken off later, since that URL names a file of the user's. */
const isLasting = (url: unknown): boolean =>
  !willExpire(String(url)) || hasLibraryName(String(url));

const isPlayable = ({ playerLoc, contentLoc }: Unchecked): boolean =>
  !isSigned(String(playerLoc)) && isLasting(contentLoc);

const isGiven = ([, value]: [string, unknown]): boolean => value !== undefined && value !== null;

/** A video that stands in an entry twice is one, with what either place says of it. */
function distinct(videos: Unchecked[]): Unchecked[] {
  const byKey = new Map<string, Unchecked>();
  for (const video of videos) {
    const key = mediaKeyOf(video);
    byKey.set(key, {
      ...video,
      ...Object.fromEntries(Object.entries(byKey.get(key) ?? {}).filter(isGiven)),
    });
  }
  return [...byKey.values()];
}

export function findVideos(strapi: Core.Strapi, source: AnySource, entry: Entry): Findings {
  const { parts } = planOf(strapi, source);
  const { videos: found, images, summaries, texts, problems } = contentsOf(parts, entry);
  if (!found.every(isPlayable)) problems.push({ field: 'playerLoc', code: 'signedPlayback' });
  const embeds = distinct(found.filter(isPlayable));
  if (!embeds.length) return { videos: [], problems };

  const textAt = (path?: string): string | undefined =>
    (path &&
      startOf(allParts(parts).find((part) => part.path === path) as Part, valueAt(entry, path))) ||
    undefined;
  const [title, entryTitle] = [textAt(source.title), titleOf(entry, source.mainField)];
  const description = textAt(source.description) ?? firstText([...summaries, ...texts]);
  const thumbnail = source.thumbnail ? imageOf(valueAt(entry, source.thumbnail)) : undefined;

  const videos = embeds.map((embed): Given => {
    const link = recognise(String(embed.playerLoc ?? embed.contentLoc));
    const { playerLoc = embed.playerLoc, contentLoc } = link?.fields ?? {};
    return {
      own: {
        ...embed,
        thumbnailLoc: isLasting(embed.thumbnailLoc) ? embed.thumbnailLoc : undefined,
        playerLoc,
        contentLoc: embed.contentLoc ?? contentLoc,
        ...(thumbnail && { thumbnailWidth: null, thumbnailHeight: null, ...thumbnail }),
        title: title ?? (embeds.length > 1 ? embed.title : (entryTitle ?? embed.title)),
        description,
      },
      fallback: {
        title: entryTitle,
        ...(link?.fields.thumbnailLoc
          ? { thumbnailLoc: link.fields.thumbnailLoc }
          : images.find(({ thumbnailLoc }) => isLasting(thumbnailLoc))),
      },
      link: link?.oembed && link,
    };
  });
  return { videos, problems };
}
