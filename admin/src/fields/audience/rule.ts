import { isRecord, RELATIONSHIPS, RULE_LISTS } from '../../../../server/src/shared';
import type { Relationship, RuleField } from '../../../../server/src/shared';

export interface Rule {
  mode: Relationship | 'everywhere';
  items: string[];
}

/** A draft may hold anything. Unknown items are kept, so that the editor can see and remove them. */
export function toRule(field: RuleField, value: unknown): Rule {
  const stored = isRecord(value) ? value : {};
  const list = stored[RULE_LISTS[field]];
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
  mode === 'everywhere' ? null : { relationship: mode, [RULE_LISTS[field]]: items };
