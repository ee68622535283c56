import { ANY_BASES, ANY_SITE, readField, type Bases, type Field, type Unchecked } from '../shared';
import { hashToBits } from '../util/hash';

/* A video's key is its page and its media, by which an import finds it again. */

/** For drafts too. With neither file nor player, the title stands in. */
function partsOf(input: Unchecked, bases: Bases): string[] {
  const read = (field: Field): string => {
    const value = readField(field, input[field], bases);
    return typeof value === 'object' ? String(input[field]).trim() : String(value ?? '');
  };
  return [read('loc'), read('contentLoc') || read('playerLoc') || read('title')];
}

export const pageAndMediaOf = (input: Unchecked, bases: Bases): string =>
  partsOf(input, bases).join(' ');

const hashOf = (key: string): number => hashToBits(key, 31);

/** What a row stores. A path stays a path in it, so that no setting changes it. */
export const keyHashOf = (row: Unchecked): number =>
  hashOf(pageAndMediaOf(row, ANY_BASES).replaceAll(ANY_SITE, ''));

/** What the rows of this video may store: each of its URLs can be there whole, or as a path. */
export function keyHashesFor(input: Unchecked, bases: Bases): number[] {
  const { siteUrl = ANY_SITE, mediaUrl = ANY_SITE } = bases;
  const [pages, media] = partsOf(input, { siteUrl, mediaUrl }).map((url) => [
    url,
    ...[siteUrl, mediaUrl].flatMap((base) =>
      url.startsWith(`${base}/`) ? url.slice(base.length) : []
    ),
  ]);
  return [...new Set(pages.flatMap((page) => media.map((file) => `${page} ${file}`)))].map(hashOf);
}
