import { ANY_BASES, ANY_SITE, identityOf, readField } from '../shared';
import type { Bases, Field, Unchecked } from '../shared';
import { hashToBits } from '../util/hash';

/* A video's key is its page and its media, by which an import finds it again. */

/** What a video is known by. A part that it lacks is empty. */
export interface Place {
  page: string;
  /** The file, else the player. */
  url: string;
  /** The same for every way of writing that URL. */
  media: string;
  title: string;
}

export const PLACE_FIELDS = ['loc', 'contentLoc', 'playerLoc', 'title'] as const;

/** For drafts too. */
export function placeOf(
  input: Unchecked,
  { siteUrl = ANY_SITE, mediaUrl = ANY_SITE }: Bases
): Place {
  const read = (field: Field): string => {
    const value = readField(field, input[field], { siteUrl, mediaUrl });
    return typeof value === 'object' ? String(input[field]).trim() : String(value ?? '');
  };
  const url = read('contentLoc') || read('playerLoc');
  return { page: read('loc'), url, media: url && identityOf(url), title: read('title') };
}

/** With neither file nor player, the title stands in. */
export const keyOf = ({ page, media, title }: Place): string => `${page} ${media || title}`;

/** A path stays a path in what is stored, so that no setting changes it. */
const hashOf = (key: string): number => hashToBits(key.replaceAll(ANY_SITE, ''), 31);

export const keyHashOf = (row: Unchecked): number => hashOf(keyOf(placeOf(row, ANY_BASES)));

/**
 * What the rows of this video may store: each of its URLs can be there whole or as a path, and
 * format 1 took the media's URL as it was written.
 */
export function keyHashesFor({ page, url, media, title }: Place, bases: Bases): number[] {
  const spellings = (whole: string): string[] => [
    whole,
    ...[bases.siteUrl, bases.mediaUrl].flatMap((base) =>
      base && whole.startsWith(`${base}/`) ? whole.slice(base.length) : []
    ),
  ];
  const files = url ? [...spellings(media), ...spellings(url)] : [title];
  const keys = spellings(page).flatMap((start) => files.map((file) => `${start} ${file}`));
  return [...new Set(keys)].map(hashOf);
}
