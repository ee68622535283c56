import type { Core } from '@strapi/strapi';

import type { AnySource } from '../../settings';
import { VIDEO_UID } from '../../shared';
import { attributesOf, innerUidsOf } from './schema';

export interface Relation {
  name: string;
  target: string;
  /** Whether it is an attribute of the source's own type. */
  isDirect: boolean;
}

/** The relations that a source may read: those whose names it mentions, at any depth. */
export function relationsOf(strapi: Core.Strapi, source: AnySource): Relation[] {
  const { uid, populate = null, page, fields, title, description, thumbnail } = source;
  const words = new Set(
    JSON.stringify([populate, page, fields, title, description, thumbnail]).split(/\W+/)
  );
  const takesAll = populate === true || JSON.stringify(populate).includes('*');
  const relations: Relation[] = [];
  // A Set's iterator also visits what is added.
  const owners = new Set([uid]);
  for (const owner of owners) {
    for (const [name, attribute] of attributesOf(strapi, owner)) {
      const { target } = attribute;
      const isRead =
        target &&
        target !== VIDEO_UID &&
        !/^(?:createdBy|updatedBy|localizations)$/.test(name) &&
        (takesAll || words.has(name));
      if (isRead) relations.push({ name, target, isDirect: owner === uid });
      if (isRead || !/^(?:relation|media)$/.test(attribute.type)) {
        innerUidsOf(attribute).forEach((inner) => owners.add(inner));
      }
    }
  }
  return relations;
}
