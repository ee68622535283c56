import {
  afterFilling,
  afterTyping,
  FACTS,
  isTyped,
  normalForm,
  toTime,
} from '../../../server/src/shared';
import type { Bases, Field, Filled, Unchecked } from '../../../server/src/shared';

export interface Filling {
  form: Filled;
  filled: number;
  /** The link's values that wait for the editor's word. */
  offers: Unchecked;
}

/** Fills in what the editor has not typed or, once they have answered, all but what they `declined`. */
export function fillFromLink(
  form: Filled,
  link: Unchecked,
  bases: Bases,
  declined?: Field[]
): Filling {
  const source = link.playerLoc ? 'playerLoc' : 'contentLoc';
  const isNew = (field: Field): boolean =>
    normalForm(field, link[field], bases) !== normalForm(field, form[field], bases);
  const isSchedule = (field: Field): boolean =>
    field === 'publicationDate' && toTime(link[field]) > Date.now();
  const isContested = (field: Field): boolean =>
    isNew(field) && (isTyped(form, field) || isSchedule(field));
  // While the form may stay that of another video, nothing is said of this one unasked.
  const waits = (field: Field): boolean =>
    declined
      ? declined.includes(field)
      : isContested(field) || (isNew(field) && source in link && isContested(source));
  // The size of a thumbnail, say, comes only with that thumbnail.
  const lacksItsFile = (field: Field, of = FACTS[field]): boolean =>
    field !== 'duration' && of !== undefined && of in link && waits(of);

  const fields = (Object.keys(link) as Field[]).filter((field) => !lacksItsFile(field));
  const free = fields.filter((field) => !waits(field) && (isNew(field) || !isTyped(form, field)));
  const pick = (some: Field[]): Unchecked =>
    Object.fromEntries(some.map((field) => [field, link[field]]));
  // A schedule is the editor's own, and must not go with the link.
  const filled = free
    .filter(isSchedule)
    .reduce(
      (after, field) => afterTyping(after, field, link[field]),
      afterFilling(form, source, pick(free))
    );
  return { form: filled, filled: free.filter(isNew).length, offers: pick(fields.filter(waits)) };
}
