import {
  afterFilling,
  FACTS,
  isTyped,
  normalForm,
  toTime,
  type Bases,
  type Field,
  type Filled,
  type Unchecked,
} from '../../../server/src/shared';

export interface Filling {
  form: Filled;
  filled: number;
  /** The link's values that wait for the editor's word. */
  offers: Unchecked;
}

/** Fills in what the editor has not typed, and the `accepted` fields too. */
export function fillFromLink(
  form: Filled,
  link: Unchecked,
  bases: Bases,
  accepted: Field[] = []
): Filling {
  const isNew = (field: Field): boolean =>
    normalForm(field, link[field], bases) !== normalForm(field, form[field], bases);
  const isSchedule = (field: Field): boolean =>
    field === 'publicationDate' && toTime(link[field]) > Date.now();
  const waits = (field: Field): boolean =>
    !accepted.includes(field) && isNew(field) && (isTyped(form, field) || isSchedule(field));
  // The size of a thumbnail, say, comes only with that thumbnail.
  const lacksItsFile = (field: Field, of = FACTS[field]): boolean =>
    field !== 'duration' && of !== undefined && of in link && waits(of);

  const fields = (Object.keys(link) as Field[]).filter((field) => !lacksItsFile(field));
  const free = fields.filter((field) => !waits(field) && (isNew(field) || !isTyped(form, field)));
  const pick = (some: Field[]): Unchecked =>
    Object.fromEntries(some.map((field) => [field, link[field]]));
  return {
    form: afterFilling(form, link.playerLoc ? 'playerLoc' : 'contentLoc', pick(free)),
    filled: free.filter(isNew).length,
    offers: pick(fields.filter(waits)),
  };
}
