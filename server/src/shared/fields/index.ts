import type { Field, Unchecked, Video } from '../video';
import { platform, restriction } from './audience';
import { broadcastEnd, broadcastStart, live } from './broadcast';
import { captionTracks } from './captions';
import { rating, viewCount } from './community';
import { downloadLoc } from './download';
import { duration } from './duration';
import { contentLoc, fileSize, height, mimeType, width } from './file';
import { familyFriendly } from './flags';
import { keyMoments } from './key-moments';
import { loc } from './page';
import { expirationDate, publicationDate } from './period';
import { playerLoc } from './player';
import { prices, requiresSubscription } from './prices';
import type { FieldSpec } from './spec';
import { tags } from './tags';
import { category, description, title } from './texts';
import { thumbnailHeight, thumbnailLoc, thumbnailWidth } from './thumbnail';
import { uploader, uploaderInfo } from './uploader';

const SPECS: { [Name in Field]: FieldSpec<NonNullable<Video[Name]>> } = {
  loc,
  title,
  description,
  thumbnailLoc,
  contentLoc,
  playerLoc,
  duration,
  publicationDate,
  expirationDate,
  rating,
  viewCount,
  familyFriendly,
  restriction,
  platform,
  requiresSubscription,
  uploader,
  uploaderInfo,
  live,
  tags,
  category,
  prices,
  mimeType,
  fileSize,
  width,
  height,
  thumbnailWidth,
  thumbnailHeight,
  keyMoments,
  captionTracks,
  broadcastStart,
  broadcastEnd,
  downloadLoc,
};

/** For code that treats all fields alike. */
export const FIELDS: Record<Field, FieldSpec<unknown>> = SPECS as never;

export const FIELD_NAMES = Object.keys(FIELDS) as Field[];

export const isField = (name: string): name is Field => Object.hasOwn(FIELDS, name);

/** The edit view, until an admin rearranges it. */
export const FORM_ROWS: Field[][] = [
  ['title'],
  ['description'],
  ['loc'],
  ['contentLoc'],
  ['playerLoc'],
  ['downloadLoc'],
  ['thumbnailLoc'],
  ['duration', 'category'],
  ['publicationDate', 'expirationDate'],
  ['tags'],
  ['keyMoments'],
  ['captionTracks'],
  ['restriction'],
  ['platform'],
  ['familyFriendly', 'requiresSubscription', 'live'],
  ['broadcastStart', 'broadcastEnd'],
  ['uploader', 'uploaderInfo'],
  ['rating', 'viewCount'],
  ['prices'],
  ['mimeType', 'fileSize'],
  ['width', 'height'],
  ['thumbnailWidth', 'thumbnailHeight'],
];

/** The XSD's order of tags, which Google's own reference does not follow. */
export const SITEMAP_ORDER: Field[] = [
  'thumbnailLoc',
  'title',
  'description',
  'contentLoc',
  'playerLoc',
  'duration',
  'expirationDate',
  'rating',
  'viewCount',
  'publicationDate',
  'tags',
  'familyFriendly',
  'restriction',
  'requiresSubscription',
  'uploader',
  'platform',
  'live',
];

/** Each field that has what `pick` looks for, with that. */
export const fieldsWith = <Part>(
  pick: (spec: FieldSpec<unknown>) => Part | null | undefined,
  fields = FIELD_NAMES
): [Field, Part][] =>
  fields.flatMap((field) => {
    const part = pick(FIELDS[field]);
    return part ? [[field, part] satisfies [Field, Part]] : [];
  });

export const everyField = (valueOf: (field: Field) => unknown): Unchecked =>
  Object.fromEntries(FIELD_NAMES.map((field) => [field, valueOf(field)]));
