import { isRecord, RELATIONSHIPS } from '../../../../server/src/shared';
import type { Relationship, RestrictionRequest } from '../../../../server/src/shared';

export type RuleField = RestrictionRequest['field'];

export interface Rule {
  mode: Relationship | 'everywhere';
  items: string[];
}

const LISTS = { restriction: 'countries', platform: 'platforms' };

/** A draft may hold anything. Unknown items are kept, so that the editor can see and remove them. */
export function toRule(field: RuleField, value: unknown): Rule {
  const stored = isRecord(value) ? value : {};
  const list = stored[LISTS[field]];
  const inCase = (item: unknown): string =>
    String(item).trim()[field === 'restriction' ? 'toUpperCase' : 'toLowerCase']();
  return {
    mode:
      RELATIONSHIPS.find((mode) => mode === String(stored.relationship).toLowerCase()) ??
      'everywhere',
    items: Array.isArray(list) ? [...new Set(list.map(inCase))] : [],
  };
}

export const fromRule = (field: RuleField, { mode, items }: Rule): object | null =>
  mode === 'everywhere' ? null : { relationship: mode, [LISTS[field]]: items };
