import type { Core } from '@strapi/strapi';
import { jsonAsText } from '../db/dialect';
import type { RuleField } from '../shared';

/** In SQL: whether a row's rule lets it be shown in one country or on one platform, which must be a valid one. */
export function isShownSql(strapi: Core.Strapi, field: RuleField, item: string): string {
  const rule = `replace(coalesce(${jsonAsText(strapi, field)}, ''), ' ', '')`;
  const has = (word: string): string => `(${rule} like '%"${word.toLowerCase()}"%')`;
  return `(${has('allow')} = ${has(item)})`;
}
