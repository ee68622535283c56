import { isUnset, normalForm } from '../../../server/src/shared';
import type { Bases, Field, Unchecked } from '../../../server/src/shared';

/** These describe their URL, so they come and go with it. */
const COMPANIONS: Partial<Record<Field, Field[]>> = {
  thumbnailLoc: ['thumbnailWidth', 'thumbnailHeight'],
  contentLoc: ['mimeType', 'fileSize', 'width', 'height'],
};

export interface Offer {
  field: Field;
  fields: Unchecked;
  /** What the editor has typed, if anything. */
  mine?: unknown;
}

/** What a link would change in the form, field by field. */
export function offersOf(link: Unchecked, form: Unchecked, bases: Bases): Offer[] {
  const companions = Object.values(COMPANIONS).flat();
  return (Object.keys(link) as Field[])
    .filter((field) => !companions.includes(field))
    .filter(
      (field) => normalForm(field, link[field], bases) !== normalForm(field, form[field], bases)
    )
    .map((field) => {
      const mine = isUnset(form[field]) ? undefined : form[field];
      const free = (COMPANIONS[field] ?? []).filter(
        (name) => mine !== undefined || isUnset(form[name])
      );
      return {
        field,
        mine,
        fields: Object.fromEntries([field, ...free].map((name) => [name, link[name] ?? null])),
      };
    });
}
