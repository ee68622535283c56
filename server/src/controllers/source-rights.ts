import type { Core } from '@strapi/strapi';
import { contentTypes } from '@strapi/utils';
import type { Context } from 'koa';

import { canBeSource } from '../ingest/sources/fit';
import { isScalar, planOf, type Part } from '../ingest/sources/plan';
import { isLocalised, publicAttributesOf } from '../ingest/sources/schema';
import type { AnySource } from '../settings';
import type { Locale, SourceType } from '../shared';
import { accessTo } from './access';

/* A source tells the world what its entries hold, so its maker must be able to read all of that. */

/** Whether the user reads every entry of a type, whoever made it and in any locale. */
function readerOf(
  strapi: Core.Strapi,
  ctx: Context,
  uid: string,
  locales: Locale[]
): (field?: string) => boolean {
  const { can } = accessTo(strapi, ctx, uid);
  return (field) => locales.every(({ code }) => can.read({ locale: code, createdBy: {} }, field));
}

export function mayReadSource(
  strapi: Core.Strapi,
  ctx: Context,
  source: AnySource,
  locales: Locale[]
): boolean {
  function mayReadAll(uid: string, parts: Part[]): boolean {
    const mayRead = readerOf(strapi, ctx, uid, locales);
    const visible = contentTypes.getVisibleAttributes(strapi.getModel(uid as never));
    // A role has rights on each attribute of a component, but on a dynamic zone as a whole.
    function mayReadPart({ name, type, inner = {} }: Part, prefix = '', isInZone = false): boolean {
      const within = Object.entries(inner);
      if (type !== 'component' && !isInZone && !mayRead(prefix + name)) return false;
      return within.every(([target, own]) =>
        type === 'relation'
          ? mayReadAll(target, own)
          : own.every(
              (part) =>
                part.name === 'id' ||
                mayReadPart(part, `${prefix}${name}.`, isInZone || type === 'dynamiczone')
            )
      );
    }
    const own = parts.filter(
      (part) =>
        !isScalar(part) ||
        (visible.includes(part.name) && !/^(?:created|updated)At$/.test(part.name))
    );
    return mayRead() && own.every((part) => mayReadPart(part));
  }
  return mayReadAll(source.uid, planOf(strapi, source).parts);
}

export const mayReadType = (
  strapi: Core.Strapi,
  ctx: Context,
  uid: string,
  locales: Locale[]
): boolean => !canBeSource(strapi, uid) || readerOf(strapi, ctx, uid, locales)();

/** The app's own types that the user may make a source of. */
export function sourceTypes(strapi: Core.Strapi, ctx: Context, locales: Locale[]): SourceType[] {
  const types = Object.values(strapi.contentTypes).filter(
    ({ uid }) => uid.startsWith('api::') && mayReadType(strapi, ctx, uid, locales)
  );
  return types.map(({ uid, info }) => {
    const attributes = publicAttributesOf(strapi, uid).filter(
      ([name]) => !/^(?:locale|localizations|documentId|strapi_\w+)$/.test(name)
    );
    const named = (type: RegExp): string[] =>
      attributes.filter(([, attribute]) => type.test(attribute.type)).map(([name]) => name);
    return {
      uid,
      name: info.displayName,
      isLocalised: isLocalised(strapi, uid),
      slugs: [...named(/^uid$/), ...named(/^string$/)],
      texts: named(/^(?:string|uid|text|richtext|blocks)$/),
      images: named(/^media$/),
      relations: named(/^relation$/),
    };
  });
}
