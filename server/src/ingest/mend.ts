import {
  FIELD_NAMES,
  FIELDS,
  fieldsWith,
  isUnset,
  LIMITS,
  messageOf,
  parseUrl,
  quoted,
  toStorable,
  Unreadable,
} from '../shared';
import type { Bases, Field, Unchecked } from '../shared';
import { toPlainText } from '../util/plain-text';
import type { Candidate, RawVideo, Remark } from './types';

const MENDS = fieldsWith(({ mend }) => mend);

type Note = (field: Field | null, message: string) => void;

/** Nothing is parsed past a limit, so the time that a file takes follows its size. */
function readValue(field: Field, text: string | string[], raw: RawVideo): unknown {
  const { input, fromText } = FIELDS[field];
  if (input === 'text') {
    return fromText(raw.isExact ? String(text) : String(text).slice(0, LIMITS.rawText));
  }
  if (String(text).length > LIMITS.rawValue) return new Unreadable('is far too long.');
  return typeof text === 'string' ? fromText(text, raw.mayGroupWithDots) : text;
}

function mendValues(values: Unchecked, raw: RawVideo, bases: Bases, noteOn: Note): void {
  for (const [field, mend] of MENDS) {
    if (isUnset(values[field])) continue;
    const typed = raw.text[field];
    // The page is the first field, so the others can be resolved against it.
    const page =
      field === 'loc' || !raw.relativeTo ? undefined : parseUrl(String(values.loc))?.href;
    let hadMarkup = false;
    values[field] = mend(values[field], {
      values,
      typed: typeof typed === 'string' ? typed.trim() : '',
      relativeTo: raw.relativeTo && (page ?? raw.relativeTo.url ?? bases.siteUrl),
      bestRating: raw.bestRating,
      note: (message) => noteOn(field, message),
      plain(text) {
        const plain = toPlainText(text);
        if (plain !== text && !hadMarkup) {
          noteOn(field, 'HTML or double escaping was turned into plain text.');
        }
        hadMarkup ||= plain !== text;
        return plain;
      },
    });
  }
}

/** Turns what was given into field values, mending what needs no guess and noting each change. */
export function toCandidate(raw: RawVideo, bases: Bases): Candidate {
  const { where, id, withdrawn, exported } = raw;
  const problems: Remark[] = [];
  const note: Note = (field, message) => problems.push({ where, field, message, severity: 'note' });
  const unreadable: Field[] = [];
  const hold: Note = (field, why) => {
    if (field) unreadable.push(field);
    const message = `${why} Until this is mended, the import does not publish the video.`;
    problems.push({ where, field, message, severity: 'refusal' });
  };
  if (raw.doubt) hold(null, raw.doubt);
  if (raw.remark) note(null, raw.remark);

  const values: Unchecked = { ...raw.values };
  for (const field of FIELD_NAMES) {
    const spelled = raw.text[field];
    const text = typeof spelled === 'string' ? spelled.trim() : spelled;
    if (!text?.length) continue;
    const value = readValue(field, text, raw);
    if (value instanceof Unreadable) hold(field, `${quoted(String(text))} ${value.why}`);
    else values[field] = value;
  }
  if (!raw.isExact) mendValues(values, raw, bases, note);
  if (raw.page) values.loc = raw.page;

  const storable = toStorable(values);
  for (const problem of storable.problems) hold(problem.field, messageOf(problem));
  const blank = FIELD_NAMES.filter(
    (field) => field in raw.text && isUnset(values[field]) && !unreadable.includes(field)
  );
  const read = { values: storable.values, unstorable: storable.problems };
  return { where, id, withdrawn, exported, ...read, blank, problems, unreadable };
}
