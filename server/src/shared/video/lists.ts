import { COUNTRIES } from './countries';
import { LIMITS } from './limits';
import { Fault } from './messages';
import { cleanText, isLongerThan, shorten } from './text';
import { PLATFORMS, PRICE_TYPES, RELATIONSHIPS } from './types';
import type { CountryRule, PlatformRule, Price, Relationship } from './types';
import { fromJson, isRecord, isUnset, toNumber, type Reader } from './values';

const CURRENCIES: ReadonlySet<string> = new Set(Intl.supportedValuesOf('currency'));

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

const oneOf = <T extends string>(choices: readonly T[], value: unknown): T | undefined =>
  choices.find((choice) => typeof value === 'string' && choice === value.trim().toLowerCase());

const json =
  <T>(read: Reader<T>): Reader<T> =>
  (stored) => {
    const value = fromJson(stored);
    return value === null ? undefined : read(value);
  };

const quote = (codes: string[]): { codes: string } => ({ codes: shorten(codes.join(', '), 60) });

function readRule(
  value: unknown,
  list: 'countries' | 'platforms'
): { relationship: Relationship; items: string[] } | Fault {
  const relationship = isRecord(value) && oneOf(RELATIONSHIPS, value.relationship);
  const items = isRecord(value) && value[list];
  return relationship && isTexts(items)
    ? { relationship, items: items.map((item) => item.trim()) }
    : new Fault('notRule', { list });
}

export const readRestriction = json<CountryRule>((value) => {
  const rule = readRule(value, 'countries');
  if (rule instanceof Fault) return rule;
  const countries = [...new Set(rule.items.map((code) => code.toUpperCase()))];
  const unknown = countries.filter((code) => !COUNTRIES.has(code));
  if (unknown.length) return new Fault('unknownCountry', quote(unknown));
  if (countries.length) return { relationship: rule.relationship, countries };
  return rule.relationship === 'allow' ? new Fault('noCountry') : undefined;
});

export const readPlatform = json<PlatformRule>((value) => {
  const rule = readRule(value, 'platforms');
  if (rule instanceof Fault) return rule;
  const unknown = rule.items.filter((item) => !oneOf(PLATFORMS, item));
  if (unknown.length) return new Fault('unknownPlatform', quote(unknown));
  const platforms = [...new Set(rule.items.flatMap((item) => oneOf(PLATFORMS, item) ?? []))];
  if (platforms.length === (rule.relationship === 'allow' ? 0 : PLATFORMS.length)) {
    return new Fault('noPlatform');
  }
  return platforms.length ? { relationship: rule.relationship, platforms } : undefined;
});

export const cleanTags = (tags: string[]): string[] => [
  ...new Set(tags.map(cleanText).filter(Boolean)),
];

export const readTags = json<string[]>((value) => {
  if (!isTexts(value)) return new Fault('notTags');
  const tags = cleanTags(value);
  if (tags.length > LIMITS.tags) {
    return new Fault('tooManyTags', { count: tags.length, limit: LIMITS.tags });
  }
  const long = tags.find((tag) => isLongerThan(tag, LIMITS.tag));
  if (long) return new Fault('tagTooLong', { tag: shorten(long, 20), limit: LIMITS.tag });
  return tags.length ? tags : undefined;
});

function readPrice(row: Record<string, unknown>, index: number): Price | Fault {
  const values = { position: index + 1 };
  const type = oneOf(PRICE_TYPES, row.type);
  if (!type) return new Fault('priceType', values);
  const unpriced = type === 'subscription' && isUnset(row.amount);
  if (unpriced && isUnset(row.currency)) return { type };
  const currency = String(row.currency).trim().toUpperCase();
  if (!CURRENCIES.has(currency)) return new Fault('priceCurrency', values);
  if (unpriced) return { type, currency };
  const amount = toNumber(row.amount);
  return amount > 0 && amount <= Number.MAX_SAFE_INTEGER
    ? { type, currency, amount }
    : new Fault('priceAmount', values);
}

export const readPrices = json<Price[]>((value) => {
  if (!Array.isArray(value) || !value.every(isRecord) || value.length > LIMITS.prices) {
    return new Fault('notPrices', { limit: LIMITS.prices });
  }
  const prices = value.map(readPrice);
  const fault = prices.find((price) => price instanceof Fault);
  return fault ?? (prices.length ? (prices as Price[]) : undefined);
});
