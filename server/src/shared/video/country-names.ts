import { COUNTRIES } from './countries';

const ALIASES: Record<string, string[] | undefined> = {
  AE: ['uae', 'emirates'],
  CD: ['drc', 'democratic republic of the congo'],
  CI: ['ivory coast'],
  CV: ['cabo verde'],
  CZ: ['czech republic'],
  GB: ['uk', 'great britain'],
  GR: ['el'],
  KR: ['republic of korea'],
  MM: ['burma'],
  MO: ['macau'],
  NL: ['holland'],
  SA: ['ksa'],
  SZ: ['swaziland'],
  TL: ['east timor'],
  TR: ['turkey'],
  US: ['usa', 'united states of america'],
  VA: ['holy see'],
  VN: ['viet nam'],
};

/** A search finds the country by these, but they do not name it. */
const PARTS: typeof ALIASES = {
  GB: ['england', 'scotland', 'wales', 'northern ireland'],
  US: ['america'],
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

export function countriesIn(locale: string): Countries {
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
      const wanted = fold(text);
      const termsOf = ({ code, terms }: Country): string[] => [...terms, ...(PARTS[code] ?? [])];
      const rank = (country: Country): number =>
        termsOf(country).includes(wanted)
          ? 0
          : termsOf(country).some((term) => term.startsWith(wanted))
            ? 1
            : 2;
      return all
        .filter((country) => termsOf(country).some((term) => term.includes(wanted)))
        .sort((a, b) => rank(a) - rank(b));
    },
  };
}
