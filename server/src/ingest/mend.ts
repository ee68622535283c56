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
import type { Bases, Field, ImportProblem, Unchecked } from '../shared';
import { toPlainText } from '../util/plain-text';
import type { Candidate, RawVideo } from './types';

const MENDS = fieldsWith(({ mend }) => mend);
const STAND_INS = fieldsWith(({ standIn }) => standIn);

type Note = (field: Field | null, message: string) => void;

/** Nothing is parsed past a limit, so the time that a file takes follows its size. */
function readValue(field: Field, text: string | string[], raw: RawVideo): unknown {
  const { input, fromText } = FIELDS[field];
  if (input === 'text') return fromText(String(text).slice(0, LIMITS.rawText));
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
  const problems: ImportProblem[] = [];
  const note: Note = (field, message) => problems.push({ where: raw.where, field, message });
  const held: (Field | null)[] = [];
  const hold: Note = (field, message) => {
    held.push(field);
    note(field, `${message} Until this is mended, the import does not publish the video.`);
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

  const storable = toStorable(values);
  for (const problem of storable.problems) hold(problem.field, messageOf(problem));
  const standIns: Unchecked = {};
  for (const [field, { from }] of STAND_INS) {
    if (!values[field]) standIns[field] = from(storable.values);
  }
  return {
    where: raw.where,
    values: storable.values,
    standIns,
    problems,
    isHeld: held.length > 0,
    unstorable: storable.problems,
    unreadable: held.filter((field) => field !== null),
  };
}
