import { useMemo } from 'react';
import { useIntl } from 'react-intl';

import { COUNTRIES } from '../../../../server/src/video/countries';

const ALIASES: Record<string, string[] | undefined> = {
  AE: ['uae', 'emirates'],
  CD: ['drc', 'democratic republic of the congo'],
  CI: ['ivory coast'],
  CV: ['cabo verde'],
  CZ: ['czech republic'],
  GB: ['uk', 'great britain', 'england', 'scotland', 'wales', 'northern ireland'],
  GR: ['el'],
  KR: ['republic of korea'],
  MM: ['burma'],
  MO: ['macau'],
  NL: ['holland'],
  SA: ['ksa'],
  SZ: ['swaziland'],
  TL: ['east timor'],
  TR: ['turkey'],
  US: ['usa', 'america', 'united states of america'],
  VA: ['holy see'],
  VN: ['viet nam'],
};

export interface Country {
  code: string;
  name: string;
  /** Its code first, then its names and aliases, all folded. */
  terms: string[];
}

const fold = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/\p{M}|\./gu, '')
    .replaceAll('’', "'")
    .replaceAll('&', 'and')
    .toLowerCase()
    .trim();

export interface Countries {
  all: Country[];
  nameOf(code: string): string;
  /** The country that has exactly this code, name or alias. */
  named(text: string): Country | undefined;
  /** An exact match comes first. */
  search(text: string): Country[];
}

function countriesIn(locale: string): Countries {
  const [local, english] = [locale, 'en'].map(
    (name) => new Intl.DisplayNames([name, 'en'], { type: 'region' })
  );
  const { compare } = new Intl.Collator(locale);
  const all = [...COUNTRIES]
    .map((code) => {
      const name = local.of(code) ?? code;
      const names = [name, english.of(code) ?? code].flatMap((text) => [
        text,
        text.replace('St.', 'Saint'),
      ]);
      return { code, name, terms: [code, ...names, ...(ALIASES[code] ?? [])].map(fold) };
    })
    .sort((a, b) => compare(a.name, b.name));
  const byTerm = new Map(
    all.flatMap((country) => country.terms.map((term) => [term, country] as const))
  );
  const named: Countries['named'] = (text) => byTerm.get(fold(text));

  return {
    all,
    named,
    nameOf: (code) => (COUNTRIES.has(code) && named(code)?.name) || code,
    search(text) {
      const [wanted, exact] = [fold(text), named(text)];
      const rank = (country: Country): number =>
        country === exact ? 0 : country.terms.some((term) => term.startsWith(wanted)) ? 1 : 2;
      return all
        .filter(({ terms }) => terms.some((term) => term.includes(wanted)))
        .sort((a, b) => rank(a) - rank(b));
    },
  };
}

export function useCountries(): Countries {
  const { locale } = useIntl();
  return useMemo(() => countriesIn(locale), [locale]);
}
