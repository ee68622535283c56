import { COUNTRIES, isRecord, isTexts, Violation, type Relationship } from '../video';
import { readField } from './check';

/* Where and until when a video may be shown. */

export const RIGHTS = ['restriction', 'platform', 'expirationDate'] as const;
export type RightsField = (typeof RIGHTS)[number];

export const RULE_LISTS = { restriction: 'countries', platform: 'platforms' } as const;
export type RuleField = keyof typeof RULE_LISTS;

export const OPERATIONS = ['replace', 'show', 'hide'] as const;

export interface RightsChange {
  field: RightsField;
  /** `show` and `hide` take a list of countries or platforms, and leave the others as they are. */
  operation: (typeof OPERATIONS)[number];
  value: unknown;
}

/** The clean value that a change makes of a stored one. Null is no limit. */
export function changedRight({ field, operation, value }: RightsChange, stored?: unknown): unknown {
  if (operation === 'replace' || field === 'expirationDate') {
    return readField(field, value, {}) ?? null;
  }
  const list = RULE_LISTS[field];
  if (!isTexts(value)) return new Violation('notRule', { list });
  const rule = readField(field, stored, {}) ?? { relationship: 'deny', [list]: [] };
  if (rule instanceof Violation || !isRecord(rule)) return rule;
  const asRule = (relationship: Relationship, items: string[]): unknown =>
    readField(field, { relationship, [list]: items }, {}) ?? null;

  const relationship = rule.relationship as Relationship;
  const own = rule[list] as string[];
  const given = value.map((item) => item.toLowerCase());
  const items =
    (relationship === 'allow') === (operation === 'show')
      ? [...own, ...value]
      : own.filter((item) => !given.includes(item.toLowerCase()));
  // Its last country is gone, and an empty allow list cannot be published.
  const isNowhere = field === 'restriction' && relationship === 'allow' && !items.length;
  return isNowhere ? asRule('deny', [...COUNTRIES]) : asRule(relationship, items);
}

/** Equal for two values that give the same rights, in whatever order. */
export function rightsForm(field: RightsField, value: unknown): string {
  const sorted = (_: string, part: unknown): unknown => (isTexts(part) ? part.toSorted() : part);
  return JSON.stringify(readField(field, value, {}) ?? null, sorted);
}
