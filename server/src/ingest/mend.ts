import type { ImportProblem } from '../shared/public-types';
import { FIELD_NAMES, FIELDS } from '../shared/video/fields';
import { extensionOf, mimeTypeOf } from '../shared/video/file-types';
import { LIMITS } from '../shared/video/limits';
import { messageOf } from '../shared/video/messages';
import { recognise } from '../shared/video/providers';
import { toStorable } from '../shared/video/storable';
import { cleanText, shorten } from '../shared/video/text';
import type { Bases, Field, Unchecked } from '../shared/video/types';
import { parseUrl, URL_FIELDS, type UrlField } from '../shared/video/urls';
import { isRecord } from '../shared/video/values';
import { toPlainText } from '../util/plain-text';
import { parseDate } from './dates';
import * as spell from './spellings';
import { Unreadable, type Candidate, type RawVideo } from './types';

type Note = (field: Field | null, message: string) => void;

const quoted = (text: string): string => `“${shorten(text, 60)}”`;

function parseValue(field: Field, text: string, raw: RawVideo): unknown {
  switch (FIELDS[field].input) {
    case 'text':
    case 'url':
      return text;
    case 'duration':
      return spell.parseSeconds(text, raw.mayGroupWithDots);
    case 'pixels':
    case 'count':
      return spell.parseWhole(text);
    case 'rating':
      // Too small for thousands, so any mark is a decimal one.
      return spell.parseDecimal(text.replace(',', '.'));
    case 'date': {
      const date = parseDate(text);
      return date instanceof Date ? date.toISOString() : date;
    }
    case 'boolean':
      return spell.parseBoolean(text);
    case 'tags':
      return spell.parseTags(text);
    case 'prices':
      return spell.parsePrices(text, raw.mayGroupWithDots);
    case 'restriction':
      return spell.parseRule(text, 'countries');
    case 'platform':
      return spell.parseRule(text, 'platforms');
  }
}

function mendText(values: Unchecked, note: Note): void {
  for (const field of ['title', 'description', 'uploader', 'category'] as const) {
    const text = values[field] as string | undefined;
    if (text === undefined) continue;
    const plain = toPlainText(text);
    if (plain !== text) note(field, 'HTML or double escaping was turned into plain text.');
    const cut =
      field === 'title' || field === 'description' ? shorten(plain, LIMITS[field]) : plain;
    if (cut !== plain) note(field, `Shortened to ${LIMITS[field]} characters.`);
    values[field] = cleanText(cut) || undefined;
  }
  if (!Array.isArray(values.tags)) return;
  const tags: unknown[] = values.tags;
  const plain = tags.map((tag) => (typeof tag === 'string' ? toPlainText(tag) : tag));
  if (plain.some((tag, at) => tag !== tags[at])) {
    note('tags', 'HTML or double escaping was turned into plain text.');
  }
  values.tags = plain;
}

function mendUrls(values: Unchecked, raw: RawVideo, bases: Bases, note: Note): void {
  // The page comes first in URL_FIELDS, so the others can be resolved against it.
  for (const field of Object.keys(URL_FIELDS) as UrlField[]) {
    const typed = values[field] as string | undefined;
    if (typed === undefined) continue;
    let url = typed.replace(/&(?:amp;)+|&#0?38;/g, '&');
    const page = field === 'loc' ? undefined : parseUrl(String(values.loc))?.href;
    const base = raw.relativeTo && (page ?? raw.relativeTo.url ?? bases.siteUrl);
    if (url.startsWith('//')) url = `https:${url}`;
    // "www.example.com/a" is no relative URL, whatever the standard says.
    else if (base && !/^(?:[a-z][\w+.-]*:|[\w-]+(?:\.[\w-]+)+\/)/i.test(url)) {
      url = parseUrl(url, base)?.href ?? url;
    }
    if (url !== typed) note(field, `${quoted(typed)} was read as ${quoted(url)}.`);
    values[field] = url;
  }
}

function mendWatchLink(values: Unchecked, note: Note): void {
  const file = values.contentLoc as string | undefined;
  if (!file || mimeTypeOf(extensionOf(file))) return;
  const provider = recognise(file);
  if (!provider?.fields.playerLoc) return;
  note('contentLoc', `This is a ${provider.name} page, not a file, so it became the player.`);
  values.playerLoc ??= provider.fields.playerLoc;
  values.contentLoc = values.mimeType = values.fileSize = undefined;
}

function mendCountries({ restriction }: Unchecked, note: Note): void {
  if (!isRecord(restriction) || !Array.isArray(restriction.countries)) return;
  restriction.countries = restriction.countries.map((given: unknown) => {
    const code = spell.countryNamed(String(given))?.code ?? given;
    if (code !== given) note('restriction', `${quoted(String(given))} was read as ${code}.`);
    return code;
  });
}

function mendNumbers(values: Unchecked, raw: RawVideo, note: Note): void {
  const { duration, rating } = values as { duration?: number; rating?: number };
  const seconds = Math.round(duration ?? NaN);
  if (seconds < 1 || seconds > LIMITS.duration) {
    note(
      'duration',
      `Left empty: a sitemap takes 1 to ${LIMITS.duration} seconds, not ${duration}.`
    );
    values.duration = undefined;
  } else if (duration !== undefined) {
    if (seconds !== duration || /p/i.test(raw.text.duration ?? '')) {
      note('duration', `${quoted(raw.text.duration ?? '')} was read as ${seconds} seconds.`);
    }
    values.duration = seconds;
  }
  if (rating !== undefined && raw.bestRating && raw.bestRating !== LIMITS.rating) {
    values.rating = Math.round((rating / raw.bestRating) * LIMITS.rating * 100) / 100;
    note(
      'rating',
      `${rating} out of ${raw.bestRating} became ${values.rating} out of ${LIMITS.rating}.`
    );
  }
  for (const field of ['rating', 'prices'] as const) {
    const hasComma = /^[^[]*\d,\d+(?![\d.])/.test(raw.text[field] ?? '');
    if (values[field] !== undefined && hasComma) {
      note(field, 'A decimal comma was read as a point.');
    }
  }
  // Feeds write 0 for a size that they do not know.
  for (const field of FIELD_NAMES) {
    if (values[field] === 0 && (FIELDS[field].input === 'pixels' || field === 'fileSize')) {
      values[field] = undefined;
    }
  }
}

/** Turns a file's text into field values, mending what needs no guess and noting each change. */
export function toCandidate(raw: RawVideo, bases: Bases): Candidate {
  const problems: ImportProblem[] = [];
  const note: Note = (field, message) => problems.push({ where: raw.where, field, message });
  const held: (Field | null)[] = [];
  const hold: Note = (field, message) => {
    held.push(field);
    note(field, `${message} Until this is mended, the import does not publish the video.`);
  };
  if (raw.doubt) hold(null, raw.doubt);
  if (raw.remark) note(null, raw.remark);

  const values: Unchecked = { tags: raw.tags?.length ? raw.tags : undefined };
  for (const field of FIELD_NAMES) {
    const text = raw.text[field]?.trim();
    const value = text ? parseValue(field, text, raw) : values[field];
    if (value instanceof Unreadable) hold(field, `${quoted(text ?? '')} ${value.why}`);
    else values[field] = value;
  }
  if (!raw.isOwn) {
    mendText(values, note);
    mendUrls(values, raw, bases, note);
    mendWatchLink(values, note);
    mendCountries(values, note);
    mendNumbers(values, raw, note);
  }

  const storable = toStorable(values);
  for (const problem of storable.problems) hold(problem.field, messageOf(problem));
  const thumbnailLoc =
    values.thumbnailLoc ?? recognise(String(values.playerLoc))?.fields.thumbnailLoc;
  const fallbacks = {
    description: values.description ? undefined : storable.values.title,
    thumbnailLoc: values.thumbnailLoc ? undefined : thumbnailLoc,
  };
  return {
    where: raw.where,
    values: storable.values,
    fallbacks,
    problems,
    isHeld: held.length > 0,
    unreadable: held.filter((field) => field !== null),
  };
}
