import type { Core } from '@strapi/strapi';

import { isUnset, type PagePattern, type Problem } from '../../shared';
import { attributesOf, innerUidsOf, recordsIn, type Values } from './schema';

const PLACEHOLDER = /:([a-z_]\w*(?:\.\w+)*)/gi;

/** As much of `a.b.c` as names attributes, so that the `.html` of `:slug.html` stays text. */
function pathIn(strapi: Core.Strapi, uid: string, [name, ...rest]: string[]): string[] {
  const attribute = attributesOf(strapi, uid).find(([own]) => own === name)?.[1];
  const [inner] = attribute ? innerUidsOf(attribute) : [];
  return inner && rest.length ? [name, ...pathIn(strapi, inner, rest)] : [name];
}

export const patternsOf = (page: PagePattern = {}): string[] =>
  typeof page === 'string' ? [page] : Object.values(page);

/** The attributes that a pattern names, such as `category.slug`. */
export const pathsOfPage = (strapi: Core.Strapi, uid: string, page?: PagePattern): string[] =>
  patternsOf(page).flatMap((pattern) =>
    [...pattern.matchAll(PLACEHOLDER)].map(([, names]) =>
      pathIn(strapi, uid, names.split('.')).join('.')
    )
  );

/** Of a list, the first is taken. */
export const valueAt = (entry: Values, path: string): unknown =>
  path.split('.').reduce<unknown>((value, name) => recordsIn(value)[0]?.[name], entry);

/** The entry's page, or why it has none. */
export function pageOf(
  strapi: Core.Strapi,
  uid: string,
  page: PagePattern,
  entry: Values & { locale: string }
): string | Problem {
  const { locale } = entry;
  const pattern = typeof page === 'string' ? page : page[locale];
  if (!pattern) return { field: 'loc', code: 'noPageInLocale', values: { locale } };
  let attribute: string | undefined;
  const filled = pattern.replace(PLACEHOLDER, (_, names: string) => {
    const path = pathIn(strapi, uid, names.split('.')).join('.');
    const value = valueAt(entry, path);
    // A slug may have several parts, and none may lead out of the pattern.
    const parts = isUnset(value)
      ? []
      : String(value)
          .trim()
          .split('/')
          .filter((part) => !/^\.{0,2}$/.test(part));
    if (!parts.length && value !== '/') attribute ??= path;
    return (
      parts.map((part) => encodeURI(part).replace(/[?#]/g, encodeURIComponent)).join('/') +
      names.slice(path.length)
    );
  });
  return attribute ? { field: 'loc', code: 'noPagePart', values: { attribute } } : filled;
}
