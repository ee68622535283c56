import { FIELD_NAMES } from '../fields';
import {
  ANY_BASES,
  ASSET_FIELDS,
  factsOf,
  hasLibraryName,
  identityOf,
  isRecord,
  isUnset,
  withoutSignature,
  type Field,
  type Unchecked,
} from '../video';
import { normalForm } from './check';

/* What was filled in from a file or a link goes with it. What an editor typed stays. */

const URL_FIELDS = [...ASSET_FIELDS, 'playerLoc'] as const;
export type UrlField = (typeof URL_FIELDS)[number];

export const isUrlField = (field: unknown): field is UrlField =>
  URL_FIELDS.includes(field as UrlField);

interface Origin {
  of: UrlField;
  /** Of the value. Any later write, by whatever route, makes it another. */
  checksum: number;
  /** Only in an open form: what was emptied, to come back if the URL does. */
  emptied?: { url: string; value: unknown };
}

export type FilledFrom = Partial<Record<Field, Origin | 'typed'>>;
export type Filled = Unchecked & { filledFrom?: FilledFrom | null };

/** The fields that can be true of one file only, each with the field of that file. */
export const FACTS: Partial<Record<Field, UrlField>> = Object.fromEntries([
  ...ASSET_FIELDS.flatMap((of) => Object.keys(factsOf(of, {})).map((fact) => [fact, of])),
  ['duration', 'contentLoc'],
]);

const checksumOf = (field: Field, value: unknown): number =>
  [...normalForm(field, value, ANY_BASES)].reduce(
    (sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0,
    0
  );

/** A player is the same however its link is written, and a file on whatever host it is. */
function keyOf(of: UrlField, given: unknown): string {
  const url = String(given ?? '').trim();
  return of === 'playerLoc'
    ? identityOf(url)
    : withoutSignature(url).replace(/^\w+:\/\/[^/]*(?=\/)/, '');
}

function originOf(video: Filled, field: Field): Origin | undefined {
  const origin = video.filledFrom?.[field];
  return origin === 'typed' ? undefined : origin;
}

function recordedSourceOf(video: Filled, field: Field): UrlField | undefined {
  const origin = originOf(video, field);
  return origin && origin.checksum === checksumOf(field, video[field]) ? origin.of : undefined;
}

/** The URL that a value goes with. A fact that nobody typed is its file's, wherever it came from. */
function sourceOf(video: Filled, field: Field): UrlField | undefined {
  if (isUnset(video[field]) || video.filledFrom?.[field] === 'typed') return undefined;
  // A duration is as true of the same video in another file, so only a pick's is taken for the file's.
  const of =
    field === 'duration' && !hasLibraryName(String(video.contentLoc)) ? undefined : FACTS[field];
  return recordedSourceOf(video, field) ?? (of && video[of] ? of : undefined);
}

export const isTyped = (video: Filled, field: Field): boolean =>
  !isUnset(video[field]) && !sourceOf(video, field);

const noting = (video: Filled, field: Field, origin: FilledFrom[Field]): Filled => ({
  ...video,
  filledFrom: { ...video.filledFrom, [field]: origin },
});

function withValue(before: Filled, of: Field, value: unknown): Filled {
  let video: Filled = { ...before, [of]: value };
  if (!isUrlField(of) || keyOf(of, value) === keyOf(of, before[of])) return video;
  for (const field of FIELD_NAMES.filter((other) => other !== of)) {
    const origin = originOf(before, field);
    const emptied = origin?.of === of ? origin.emptied : undefined;
    if (sourceOf(before, field) === of) {
      const [url, checksum] = [keyOf(of, before[of]), checksumOf(field, before[field])];
      video = noting(withValue(video, field, null), field, {
        of,
        checksum,
        emptied: { url, value: before[field] },
      });
    } else if (isUnset(video[field]) && emptied?.url === keyOf(of, value)) {
      video = withValue(video, field, emptied.value);
    }
  }
  return video;
}

/** The form once an editor has typed this. */
export function afterTyping(video: Filled, field: Field, value: unknown): Filled {
  const origin = field in FACTS && !isUnset(value) ? 'typed' : undefined;
  const after = withValue(video, field, value);
  return after.filledFrom?.[field] === origin ? after : noting(after, field, origin);
}

/** The form once these have been filled in from the file or the link in `of`, which comes first. */
export function afterFilling(before: Filled, of: UrlField, fields: Unchecked): Filled {
  let video = before;
  for (const field of new Set([of, ...URL_FIELDS, ...FIELD_NAMES])) {
    if (isUnset(fields[field])) continue;
    const origin = {
      of: field === 'duration' ? of : (FACTS[field] ?? of),
      checksum: checksumOf(field, fields[field]),
    };
    video = noting(withValue(video, field, fields[field]), field, origin);
  }
  return video;
}

/** What of a request's record is fit to store. */
export function readFilledFrom(given: unknown): FilledFrom | null {
  const entries = FIELD_NAMES.flatMap((field): [Field, FilledFrom[Field]][] => {
    const origin = isRecord(given) && given[field];
    if (origin === 'typed') return [[field, origin]];
    return isRecord(origin) && isUrlField(origin.of)
      ? [[field, { of: origin.of, checksum: Number(origin.checksum) | 0 }]]
      : [];
  });
  return entries.length ? Object.fromEntries(entries) : null;
}

/** Empties the filled-in facts of a file that an update replaces without giving others. */
export function outdatedFacts(stored: Filled, data: Unchecked): Unchecked {
  const outdated = (Object.keys(FACTS) as Field[]).filter((field) => {
    // A program's own values stay, unless their file was the library's.
    const isPicked = hasLibraryName(String(stored[FACTS[field] as UrlField]));
    const of = data[field] === undefined && (isPicked ? sourceOf : recordedSourceOf)(stored, field);
    return of && data[of] !== undefined && keyOf(of, data[of]) !== keyOf(of, stored[of]);
  });
  return Object.fromEntries(outdated.map((field) => [field, null]));
}
