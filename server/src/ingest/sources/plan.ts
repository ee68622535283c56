import type { Core } from '@strapi/strapi';

import type { AnySource } from '../../settings';
import { VIDEO_UID } from '../../shared';
import { pathsOfPage } from './page';
import { innerUidsOf, publicAttributesOf, type Attribute } from './schema';

/* Which attributes a source without code reads. A private one is in no plan, and so in no query. */

export interface Part extends Attribute {
  name: string;
  path: string;
  isSearched: boolean;
  /** The parts of each component or type that it holds. */
  inner?: Record<string, Part[]>;
}

export interface Plan {
  parts: Part[];
  /** For `strapi.db.query`. */
  query: { select: string[]; populate: Record<string, unknown> };
}

const FILE = {
  select: ['documentId', 'url', 'mime', 'size', 'width', 'height', 'name', 'caption'],
};
const OF_EVERY_ENTRY = ['documentId', 'locale', 'publishedAt'];

export const isScalar = ({ type, inner }: Part): boolean => !inner && type !== 'media';

function queryFor(parts: Part[], always: string[]): Plan['query'] {
  function populateOf({ type, inner = {} }: Part): object {
    const [first] = Object.values(inner);
    if (type === 'media') return FILE;
    if (type === 'component') return queryFor(first, []);
    if (type === 'relation') {
      return { ...queryFor(first, ['documentId']), where: { publishedAt: { $notNull: true } } };
    }
    return {
      on: Object.fromEntries(Object.entries(inner).map(([uid, own]) => [uid, queryFor(own, [])])),
    };
  }
  return {
    select: [...new Set(['id', ...always, ...parts.filter(isScalar).map(({ name }) => name)])],
    populate: Object.fromEntries(
      parts.filter((part) => !isScalar(part)).map((part) => [part.name, populateOf(part)])
    ),
  };
}

export const allParts = (parts: Part[]): Part[] =>
  parts.flatMap((part) => [part, ...allParts(Object.values(part.inner ?? {}).flat())]);

function makePlan(strapi: Core.Strapi, source: AnySource): Plan {
  const { uid, page, fields = ['*'], title, description, thumbnail } = source;
  const pagePaths = pathsOfPage(strapi, uid, page).filter((path) => !OF_EVERY_ENTRY.includes(path));
  const named = {
    page: pagePaths,
    fields: fields.filter((path) => path !== '*'),
    title,
    description,
    thumbnail,
  };
  const paths = Object.values(named).flatMap((path) => path ?? []);

  /** `isRead` is false inside a relation that is there only for what the source names in it. */
  function partsOf(
    owner: string,
    prefix: string,
    above: string[],
    within: { isSearched: boolean; isRead: boolean }
  ): Part[] {
    return publicAttributesOf(strapi, owner).flatMap(([name, attribute]) => {
      const path = prefix + name;
      const isRelation = attribute.type === 'relation';
      const isSearched = fields.includes(path) || (within.isSearched && !isRelation);
      const isRead = isSearched || (within.isRead && !isRelation);
      if (!isRead && !paths.some((own) => `${own}.`.startsWith(`${path}.`))) return [];
      const part = { ...attribute, name, path, isSearched };
      if (!/^(?:relation|component|dynamiczone)$/.test(attribute.type)) return part;
      const uids = innerUidsOf(attribute).filter((inner) =>
        isRelation ? inner !== VIDEO_UID : !above.includes(inner)
      );
      const inner = uids.map((own) => [
        own,
        partsOf(own, `${path}.`, [...above, own], { isSearched, isRead }),
      ]);
      return uids.length ? { ...part, inner: Object.fromEntries(inner) } : [];
    });
  }

  const parts = partsOf(uid, '', [], { isSearched: fields.includes('*'), isRead: true });
  const known = new Map(allParts(parts).map((part) => [part.path, part]));
  for (const [key, given] of Object.entries(named)) {
    for (const path of [given ?? []].flat()) {
      const part = known.get(path);
      if (!part) throw new Error(`${key}: "${path}" is not a public attribute of ${uid}`);
      const fits =
        key === 'fields' || isScalar(part) || (key === 'thumbnail' && part.type === 'media');
      if (!fits) {
        throw new Error(
          `${key}: "${path}" is no text. Name one of its attributes, as in ${path}.name`
        );
      }
    }
  }
  return { parts, query: queryFor(parts, OF_EVERY_ENTRY) };
}

const plans = new WeakMap<AnySource, Plan>();

/** Throws where the source names what its type lacks. */
export function planOf(strapi: Core.Strapi, source: AnySource): Plan {
  const plan = plans.get(source) ?? makePlan(strapi, source);
  plans.set(source, plan);
  return plan;
}
