import type { Core } from '@strapi/strapi';
import { jsonAsText } from '../db/dialect';
import type { CountryRule, RuleField } from '../shared';

export const isShownIn = (country: string, rule?: CountryRule): boolean =>
  !rule || rule.countries.includes(country.toUpperCase()) === (rule.relationship === 'allow');

/** The same in SQL, for one country or one platform, which must be a valid one. */
export function isShownSql(strapi: Core.Strapi, field: RuleField, item: string): string {
  const rule = `replace(coalesce(${jsonAsText(strapi, field)}, ''), ' ', '')`;
  const has = (word: string): string => `(${rule} like '%"${word.toLowerCase()}"%')`;
  return `(${has('allow')} = ${has(item)})`;
}
