import type { Core, UID } from '@strapi/strapi';
import { contentTypes } from '@strapi/utils';

import { isRecord } from '../../shared';
import { FILE_UID } from '../../strapi/plugins';

/* Reading the schemas of other people's types. */

export interface Attribute {
  type: string;
  customField?: string;
  target?: string;
  component?: string;
  components?: string[];
  allowedTypes?: string[];
}

export type Values = Record<string, unknown>;

export const attributesOf = (strapi: Core.Strapi, uid: string): [string, Attribute][] =>
  Object.entries(strapi.getModel(uid as UID.Schema)?.attributes ?? {}) as [string, Attribute][];

export const publicAttributesOf = (strapi: Core.Strapi, uid: string): [string, Attribute][] =>
  attributesOf(strapi, uid).filter(
    ([name, { type }]) =>
      type !== 'password' &&
      !contentTypes.isPrivateAttribute(strapi.getModel(uid as UID.Schema) as never, name)
  );

/** The types or components that an attribute holds. */
export const innerUidsOf = ({ type, target, component, components }: Attribute): string[] =>
  type === 'media' ? [FILE_UID] : (components ?? [target ?? component ?? []].flat());

export const recordsIn = (value: unknown): Values[] => [value].flat().filter(isRecord);

/** Every value of an entry, of its components and of what it has populated. */
export function* valuesIn(
  strapi: Core.Strapi,
  uid: string,
  entry: Values
): Generator<[Attribute, unknown]> {
  for (const [name, attribute] of attributesOf(strapi, uid)) {
    if (!entry[name]) continue;
    yield [attribute, entry[name]];
    if (!/^(?:component|dynamiczone|relation)$/.test(attribute.type)) continue;
    for (const item of recordsIn(entry[name])) {
      yield* valuesIn(
        strapi,
        String(item.__component ?? item.__type ?? innerUidsOf(attribute)[0]),
        item
      );
    }
  }
}

export function isLocalised(strapi: Core.Strapi, uid: string): boolean {
  const options = strapi.getModel(uid as UID.Schema)?.pluginOptions as
    { i18n?: { localized?: boolean } } | undefined;
  return Boolean(options?.i18n?.localized);
}

export const hasDrafts = (strapi: Core.Strapi, uid: string): boolean =>
  Boolean(strapi.getModel(uid as UID.Schema).options?.draftAndPublish);
