import { FIELD_NAMES, FIELDS, fieldsWith } from '../fields';
import type { LinkRole } from '../fields/spec';
import {
  extensionOf,
  fromJson,
  identityOf,
  isUnset,
  mimeTypeOf,
  toTime,
  Violation,
} from '../video';
import type { Base, Bases, Field, Problem, Unchecked, Video } from '../video';

export const readField = (field: Field, value: unknown, bases: Bases): unknown =>
  isUnset(value) ? undefined : FIELDS[field].rule(value, bases);

const CONFLICTS = fieldsWith(({ conflict }) => conflict);

export type Verdict = { problems: Problem[] } & (
  { valid: true; video: Video } | { valid: false; video: Partial<Video> }
);

/** Applies every rule of publishing. Gives at most one problem a field. */
export function checkVideo(input: Unchecked, bases: Bases): Verdict {
  const values: Unchecked = {};
  const problems: Problem[] = [];
  for (const field of FIELD_NAMES) {
    const value = readField(field, input[field], bases);
    if (value instanceof Violation) problems.push({ field, ...value });
    else if (value !== undefined) values[field] = value;
    else if (FIELDS[field].required) problems.push({ field, code: 'required' });
  }
  const video = values as Video;
  const isMissing = (field: Field): boolean =>
    video[field] === undefined && !problems.some((problem) => problem.field === field);
  for (const [field, conflict] of CONFLICTS) {
    const violation = conflict(video, isMissing);
    if (violation) problems.push({ field, ...violation });
  }
  if (video.contentLoc) video.mimeType ??= mimeTypeOf(extensionOf(video.contentLoc));
  return { valid: problems.length === 0, video, problems };
}

/** A video is known by its file, or by its player when it has no file. */
export const mediaOf = (video: Partial<Video>): string | undefined =>
  video.contentLoc ?? video.playerLoc;

/** The same however that URL is written. */
export const mediaIdOf = (video: Partial<Video>): string => identityOf(mediaOf(video) ?? '');

/**
 * Whether a video may be published, and the publication date to give one that has none: that of
 * its `earlier` version, else now. One that has already expired gets none.
 */
export function approve(
  input: Unchecked,
  bases: Bases,
  earlier?: unknown
): { problems: Problem[]; date?: Date } {
  const { video, problems } = checkVideo(input, bases);
  // An earlier date that was still to come only held the video back.
  const time = Math.min(Date.now(), earlier ? toTime(earlier) : Infinity);
  const isDue = video.publicationDate === undefined && time < (video.expirationDate ?? Infinity);
  return { problems, date: isDue ? new Date(time) : undefined };
}

/** Equal for two values of a field exactly when the feeds would give the same for both. */
export function normalForm(field: Field, value: unknown, bases: Bases): string {
  if (isUnset(value)) return 'null';
  const read = readField(field, value, bases);
  return JSON.stringify(read instanceof Violation ? { broken: fromJson(value) } : (read ?? null));
}

const LINKS = fieldsWith(({ links }) => links);

/** Every URL of a video, those inside lists too. */
export const linksOf = (
  video: Partial<Video>
): { field: Field; url: string; base: Base; role?: LinkRole }[] =>
  LINKS.flatMap(([field, { of, base, role }]) =>
    video[field] === undefined ? [] : of(video[field]).map((url) => ({ field, url, base, role }))
  );

/** The fields that may name files of the media library. */
export const MEDIA_FIELDS = LINKS.filter(([, { base }]) => base === 'mediaUrl').map(
  ([field]) => field
);

/** A stored value of one of those, with other URLs. Null drops one. */
export function withUrls(
  field: Field,
  stored: unknown,
  to: (url: string) => string | null
): unknown {
  const { map } = FIELDS[field].links ?? {};
  if (map) return isUnset(stored) ? stored : map(stored, to);
  return typeof stored === 'string' && stored ? to(stored) : stored;
}

export const differs = (a: Unchecked, b: Unchecked, bases: Bases): boolean =>
  FIELD_NAMES.some(
    (field) =>
      a[field] !== b[field] &&
      normalForm(field, a[field], bases) !== normalForm(field, b[field], bases)
  );
