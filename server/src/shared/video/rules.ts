import { getDomain } from 'tldts';

import { FIELD_NAMES, FIELDS } from './fields';
import { extensionOf, mimeTypeOf } from './file-types';
import { LIMITS } from './limits';
import { readPlatform, readPrices, readRestriction, readTags } from './lists';
import { Fault, type MessageCode, type MessageValues, type Problem } from './messages';
import { isWatchSite, toEmbedUrl } from './providers';
import type { Bases, Field, Unchecked, Video } from './types';
import { hostOf, resolveUrl, withoutFragment, type UrlField } from './urls';
import {
  fromJson,
  isUnset,
  readBoolean,
  readDate,
  readRating,
  readText,
  readWhole,
  toTime,
} from './values';

type FieldReader<T> = (value: unknown, bases: Bases) => T | undefined | Fault;

const readAnyText = readText();

const readUrl =
  (field: UrlField, refine = (url: string): string | Fault => url): FieldReader<string> =>
  (value, bases) => {
    const text = readAnyText(value);
    const url = typeof text === 'string' ? resolveUrl(text, field, bases) : text;
    return typeof url === 'string' ? refine(url) : url;
  };

function requireFile(url: string): string | Fault {
  const extension = extensionOf(url);
  if (extension === 'swf') return new Fault('fileIsFlash');
  return /^[sx]?html?$/.test(extension) || isWatchSite(url) ? new Fault('fileIsPage') : url;
}

const MIME_TYPE = /^(?!text\/html|.*shockwave-flash)[\w.+-]+\/[\w.+-]+(?: *;[ -~]*)?$/i;
const readShortText = readText(255);

const readMimeType: FieldReader<string> = (value) => {
  const type = readShortText(value);
  return typeof type === 'string' && !MIME_TYPE.test(type) ? new Fault('notMimeType') : type;
};

const readPixels = readWhole(1, LIMITS.integer);

const READERS: { [Name in Field]-?: FieldReader<Video[Name]> } = {
  loc: readUrl('loc'),
  title: readText(LIMITS.title),
  description: readText(LIMITS.description),
  thumbnailLoc: readUrl('thumbnailLoc'),
  contentLoc: readUrl('contentLoc', requireFile),
  playerLoc: readUrl('playerLoc', toEmbedUrl),
  duration: readWhole(1, LIMITS.duration, new Fault('notDuration', { limit: LIMITS.duration })),
  publicationDate: readDate,
  expirationDate: readDate,
  rating: readRating,
  viewCount: readWhole(0, Number.MAX_SAFE_INTEGER),
  familyFriendly: readBoolean,
  restriction: readRestriction,
  platform: readPlatform,
  requiresSubscription: readBoolean,
  uploader: readText(LIMITS.uploader),
  uploaderInfo: readUrl('uploaderInfo'),
  live: readBoolean,
  tags: readTags,
  category: readText(LIMITS.category),
  prices: readPrices,
  mimeType: readMimeType,
  fileSize: readWhole(1, Number.MAX_SAFE_INTEGER),
  width: readPixels,
  height: readPixels,
  thumbnailWidth: readPixels,
  thumbnailHeight: readPixels,
};

export const readField = (field: Field, value: unknown, bases: Bases): unknown =>
  isUnset(value) ? undefined : READERS[field](value, bases);

const domainOf = (host: string): string => getDomain(host, { allowPrivateDomains: true }) ?? host;

/** The rules that take more than one field. A field that is already at fault is not blamed again. */
function checkTogether(video: Partial<Video>, problems: Problem[]): void {
  const { loc, contentLoc, playerLoc, uploaderInfo, publicationDate, expirationDate } = video;
  const isMissing = (field: Field): boolean =>
    video[field] === undefined && !problems.some((problem) => problem.field === field);
  const refuse = (field: Field, code: MessageCode, values?: MessageValues): void => {
    problems.push({ field, code, values });
  };

  if (isMissing('contentLoc') && isMissing('playerLoc')) refuse('contentLoc', 'noMedia');
  if (contentLoc && withoutFragment(contentLoc) === loc) refuse('contentLoc', 'sameAsPage');
  if (playerLoc && withoutFragment(playerLoc) === loc) refuse('playerLoc', 'sameAsPage');
  if ((expirationDate ?? Infinity) <= (publicationDate ?? -Infinity)) {
    refuse('expirationDate', 'expiresFirst');
  }
  if (uploaderInfo && isMissing('uploader')) {
    refuse('uploaderInfo', 'needsUploader');
  } else if (uploaderInfo && loc) {
    const domain = domainOf(hostOf(loc));
    if (!`.${hostOf(uploaderInfo)}`.endsWith(`.${domain}`)) {
      refuse('uploaderInfo', 'otherDomain', { domain });
    }
  }
}

export type Verdict = { problems: Problem[] } & (
  { valid: true; video: Video } | { valid: false; video: Partial<Video> }
);

/** Applies every rule of publishing. Gives at most one problem a field. */
export function checkVideo(input: Unchecked, bases: Bases): Verdict {
  const values: Unchecked = {};
  const problems: Problem[] = [];
  for (const field of FIELD_NAMES) {
    const value = readField(field, input[field], bases);
    if (value instanceof Fault) problems.push({ field, code: value.code, values: value.values });
    else if (value !== undefined) values[field] = value;
    else if (FIELDS[field].required) problems.push({ field, code: 'required' });
  }
  const video = values as Video;
  checkTogether(video, problems);
  if (video.contentLoc) video.mimeType ??= mimeTypeOf(extensionOf(video.contentLoc));
  return { valid: problems.length === 0, video, problems };
}

/** A video is known by its file, or by its player when it has no file. */
export const mediaOf = (video: Partial<Video>): string | undefined =>
  video.contentLoc ?? video.playerLoc;

/**
 * The publication date to give a video that has none: that of its `earlier` version, else now.
 * One that has already expired gets none.
 */
export function dueDate(video: Partial<Video>, earlier?: unknown): Date | undefined {
  // An earlier date that was still to come only held the video back.
  const time = Math.min(Date.now(), earlier ? toTime(earlier) : Infinity);
  return video.publicationDate === undefined && time < (video.expirationDate ?? Infinity)
    ? new Date(time)
    : undefined;
}

/** Equal for two values of a field exactly when the feeds would give the same for both. */
export function normalForm(field: Field, value: unknown, bases: Bases): string {
  const read = readField(field, value, bases);
  return JSON.stringify(read instanceof Fault ? { broken: fromJson(value) } : (read ?? null));
}
