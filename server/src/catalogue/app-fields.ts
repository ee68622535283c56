import type { Core } from '@strapi/strapi';

import { isField, isUnset, VIDEO_UID } from '../shared';

const LINKED = /^(?:relation|media|component|dynamiczone)$/;

/**
 * Undefined unless the app has added required fields to Video. The function gives those that a
 * draft lacks or, with no id, that a new video would.
 */
export async function requiredFieldsOf(
  strapi: Core.Strapi,
  draftIds: number[]
): Promise<((draftId?: number) => string[]) | undefined> {
  const attributes: Record<string, { type: string; required?: boolean; default?: unknown }> =
    strapi.getModel(VIDEO_UID).attributes;
  const names = Object.keys(attributes).filter(
    (name) => attributes[name].required && !isField(name)
  );
  if (!names.length) return undefined;
  const drafts: Record<string, unknown>[] = await strapi.db.query(VIDEO_UID).findMany({
    where: { id: draftIds },
    populate: names.filter((name) => LINKED.test(attributes[name].type)),
  });
  return (draftId) => {
    const draft = drafts.find(({ id }) => id === draftId);
    return names.filter((name) => {
      const value = draft ? draft[name] : attributes[name].default;
      return isUnset(value) || (LINKED.test(attributes[name].type) && ![value].flat().length);
    });
  };
}
