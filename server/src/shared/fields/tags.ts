import {
  asJson,
  childrenOf,
  cleanText,
  isLongerThan,
  isTexts,
  LIMITS,
  readJson,
  shorten,
  splitList,
  textOf,
  Violation,
} from '../video';
import type { FieldSpec } from './spec';

export const cleanTags = (tags: string[]): string[] => [
  ...new Set(tags.map(cleanText).filter(Boolean)),
];

const rule = readJson<string[]>((value) => {
  if (!isTexts(value)) return new Violation('notTags');
  const tags = cleanTags(value);
  if (tags.length > LIMITS.tags) {
    return new Violation('tooManyTags', { count: tags.length, limit: LIMITS.tags });
  }
  const long = tags.find((tag) => isLongerThan(tag, LIMITS.tag));
  if (long) return new Violation('tagTooLong', { tag: shorten(long, 20), limit: LIMITS.tag });
  return tags.length ? tags : undefined;
});

export const tags: FieldSpec<string[]> = {
  input: 'tags',
  label: 'Tags',
  hint: 'Press Enter after each, or paste a comma list.',
  rule,
  headers: ['tag', 'keywords'],
  example: 'bread, rye',
  fromText: (text) => asJson(text) ?? splitList(text, text.includes(',') ? /[,\n]/ : /[;|\n]/),
  toText: (names) => names.join(', '),
  mend: (given, { plain }) => (isTexts(given) ? given.map(plain) : given),
  sitemap: {
    read: (video) => childrenOf(video, 'video:tag').flatMap((tag) => textOf(tag) ?? []),
    write: (names, xml) => names.map((name) => xml.text('video:tag', name)).join(''),
  },
  mrss: {
    read: ({ text }) => splitList(text('media:keywords', 'itunes:keywords') ?? '', ','),
    // The comma separates keywords and has no escape.
    item: (names, xml) =>
      xml.text(
        'media:keywords',
        names.map((name) => name.replace(/\s*,\s*/g, ' ').trim()).join(', ')
      ),
  },
  jsonLd: (keywords) => ({ keywords }),
  openGraph: (names) => ({ 'video:tag': names }),
};
