import {
  asJson,
  childrenOf,
  COUNTRIES,
  countriesIn,
  isRecord,
  isTexts,
  oneOf,
  PLATFORMS,
  quoted,
  readJson,
  RELATIONSHIPS,
  shorten,
  splitList,
  textOf,
  Unreadable,
  Violation,
} from '../video';
import type { CountryRule, Element, PlatformRule, Relationship } from '../video';
import type { FieldSpec } from './spec';

const countryNamed = countriesIn('en').named;

const quote = (codes: string[]): { codes: string } => ({ codes: shorten(codes.join(', '), 60) });

function readRule(
  value: unknown,
  list: 'countries' | 'platforms'
): { relationship: Relationship; items: string[] } | Violation {
  const relationship = isRecord(value) && oneOf(RELATIONSHIPS, value.relationship);
  const items = isRecord(value) && value[list];
  return relationship && isTexts(items)
    ? { relationship, items: items.map((item) => item.trim()) }
    : new Violation('notRule', { list });
}

const readRestriction = readJson<CountryRule>((value) => {
  const rule = readRule(value, 'countries');
  if (rule instanceof Violation) return rule;
  const countries = [...new Set(rule.items.map((code) => code.toUpperCase()))];
  const unknown = countries.filter((code) => !COUNTRIES.has(code));
  if (unknown.length) return new Violation('unknownCountry', quote(unknown));
  if (countries.length) return { relationship: rule.relationship, countries };
  return rule.relationship === 'allow' ? new Violation('noCountry') : undefined;
});

const readPlatform = readJson<PlatformRule>((value) => {
  const rule = readRule(value, 'platforms');
  if (rule instanceof Violation) return rule;
  const unknown = rule.items.filter((item) => !oneOf(PLATFORMS, item));
  if (unknown.length) return new Violation('unknownPlatform', quote(unknown));
  const platforms = [...new Set(rule.items.flatMap((item) => oneOf(PLATFORMS, item) ?? []))];
  if (platforms.length === (rule.relationship === 'allow' ? 0 : PLATFORMS.length)) {
    return new Violation('noPlatform');
  }
  return platforms.length ? { relationship: rule.relationship, platforms } : undefined;
});

function parseRule(text: string, list: 'countries' | 'platforms'): unknown {
  const [, first, rest = ''] = /^(\w+)(?:[\s,;:|]+([^]*))?$/.exec(text) ?? [];
  const relationship = oneOf(RELATIONSHIPS, first);
  // A name of several words stays whole.
  const items = splitList(rest, /[,;:|\n]/)
    .flatMap((item) => (countryNamed(item) ? item : splitList(item, /\s/)))
    .map((item) => (list === 'countries' ? item.toUpperCase() : item.toLowerCase()));
  if (relationship) return { relationship, [list]: items };
  const example = list === 'countries' ? 'CA MX' : 'web tv';
  return (
    asJson(text) ?? new Unreadable(`does not say allow or deny. Write it like "allow ${example}".`)
  );
}

/** Joins rules that agree. In "allow US deny DE", "deny" is later refused as an unknown country. */
const ruleText = (rules: Element[]): string =>
  rules
    .map(
      ({ attributes: { relationship = '' } }, at) =>
        `${at && relationship === rules[0].attributes.relationship ? '' : relationship} ${textOf(rules[at]) ?? ''}`
    )
    .join(' ');

const isAboutCountries = ({ attributes }: Element): boolean =>
  (attributes.type ?? 'country') === 'country';

export const restriction: FieldSpec<CountryRule> = {
  input: 'restriction',
  label: 'Countries',
  rule: readRestriction,
  warn: ({ relationship, countries }) =>
    relationship === 'deny' && countries.length === COUNTRIES.size
      ? new Violation('everyCountryDenied')
      : undefined,
  headers: ['restrictions', 'country restriction', 'geo restriction'],
  example: 'allow CA MX',
  fromText: (text) => parseRule(text, 'countries'),
  toText: ({ relationship, countries }) => `${relationship} ${countries.join(' ')}`,
  mend(rule, { note }) {
    if (!isRecord(rule) || !isTexts(rule.countries)) return rule;
    const countries = rule.countries.map((given) => {
      const code = countryNamed(given)?.code ?? given;
      if (code !== given) note(`${quoted(given)} was read as ${code}.`);
      return code;
    });
    return { ...rule, countries };
  },
  sitemap: {
    read: (video) => ruleText(childrenOf(video, 'video:restriction')),
    write: ({ relationship, countries }, xml) =>
      xml.text('video:restriction', countries.join(' '), { relationship }),
  },
  mrss: {
    read: ({ all }) =>
      ruleText(all('media:restriction', isAboutCountries))
        .replace(/^(?:allow all|deny none)$/i, '')
        .replace(/^(?:deny all|allow none)$/i, 'allow'),
    item: ({ relationship, countries }, xml) =>
      xml.text('media:restriction', countries.join(' ').toLowerCase(), {
        relationship,
        type: 'country',
      }),
  },
  jsonLd: ({ relationship, countries }) =>
    relationship === 'allow' ? { regionsAllowed: countries } : { ineligibleRegion: countries },
};

export const platform: FieldSpec<PlatformRule> = {
  input: 'platform',
  label: 'Platforms',
  rule: readPlatform,
  example: 'deny tv',
  fromText: (text) => parseRule(text, 'platforms'),
  toText: ({ relationship, platforms }) => `${relationship} ${platforms.join(' ')}`,
  sitemap: {
    read: (video) => ruleText(childrenOf(video, 'video:platform')),
    write: ({ relationship, platforms }, xml) =>
      xml.text('video:platform', platforms.join(' '), { relationship }),
  },
  mrss: null,
  jsonLd: null,
};
