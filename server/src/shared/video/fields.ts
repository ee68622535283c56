import type { Field } from './types';

export const PLUGIN_ID = 'video-sitemap';
export const VIDEO_UID = 'plugin::video-sitemap.video';

/** The plugin's custom fields, and the Strapi type that stores each. */
export const INPUTS = {
  text: 'text',
  url: 'text',
  duration: 'integer',
  pixels: 'integer',
  count: 'biginteger',
  rating: 'float',
  date: 'datetime',
  boolean: 'boolean',
  tags: 'json',
  prices: 'json',
  restriction: 'json',
  platform: 'json',
} as const;

export type Input = keyof typeof INPUTS;

interface FieldSpec {
  input: Input;
  label: string;
  hint?: string;
  required?: true;
}

export const FIELDS: Record<Field, FieldSpec> = {
  loc: {
    input: 'url',
    label: 'Page URL',
    hint: 'The page of your site where people watch this video.',
    required: true,
  },
  title: { input: 'text', label: 'Title', hint: 'As it stands on the page.', required: true },
  description: {
    input: 'text',
    label: 'Description',
    hint: 'Plain text that matches the page.',
    required: true,
  },
  thumbnailLoc: {
    input: 'url',
    label: 'Thumbnail URL',
    hint: 'An image of at least 60 × 30 pixels, at an address that does not change.',
    required: true,
  },
  contentLoc: {
    input: 'url',
    label: 'Video file URL',
    hint: 'The file itself, such as an MP4 or an HLS playlist. Give this, a player, or both.',
  },
  playerLoc: {
    input: 'url',
    label: 'Player URL',
    hint: 'The address of the embedded player. A YouTube or Vimeo link works too.',
  },
  duration: { input: 'duration', label: 'Duration', hint: 'Such as 125, 2:05 or 1:02:05.' },
  publicationDate: {
    input: 'date',
    label: 'Publication date',
    hint: 'Set when first published. A future date holds the video back.',
  },
  expirationDate: {
    input: 'date',
    label: 'Expiration date',
    hint: 'From then on, the video is in no feed.',
  },
  rating: { input: 'rating', label: 'Rating', hint: 'From 0 to 5.' },
  viewCount: { input: 'count', label: 'View count' },
  familyFriendly: {
    input: 'boolean',
    label: 'Family friendly',
    hint: 'If not, SafeSearch hides it.',
  },
  restriction: { input: 'restriction', label: 'Countries' },
  platform: { input: 'platform', label: 'Platforms' },
  requiresSubscription: { input: 'boolean', label: 'Requires subscription' },
  uploader: { input: 'text', label: 'Uploader' },
  uploaderInfo: {
    input: 'url',
    label: 'Uploader page URL',
    hint: 'On the same domain as the page.',
  },
  live: { input: 'boolean', label: 'Live stream' },
  tags: { input: 'tags', label: 'Tags', hint: 'Press Enter after each, or paste a comma list.' },
  category: { input: 'text', label: 'Category', hint: 'For mRSS partners; Google ignores it.' },
  prices: { input: 'prices', label: 'Prices', hint: 'For mRSS. A free video has none.' },
  mimeType: {
    input: 'text',
    label: 'File type',
    hint: 'Such as video/mp4. Left empty, the extension decides.',
  },
  fileSize: { input: 'count', label: 'File size', hint: 'In bytes.' },
  width: { input: 'pixels', label: 'Video width', hint: 'In pixels.' },
  height: { input: 'pixels', label: 'Video height', hint: 'In pixels.' },
  thumbnailWidth: { input: 'pixels', label: 'Thumbnail width', hint: 'In pixels.' },
  thumbnailHeight: { input: 'pixels', label: 'Thumbnail height', hint: 'In pixels.' },
};

export const FIELD_NAMES = Object.keys(FIELDS) as Field[];

export const isField = (name: string): name is Field => Object.hasOwn(FIELDS, name);
