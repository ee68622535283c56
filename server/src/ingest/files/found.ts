import { errors } from '@strapi/utils';

import type { RawVideo, Remark } from '../types';

/**
 * `item` tells one item of a feed from another, even where its file's URL keeps changing.
 * `isGap` says that a part of the list was not read.
 */
export type Found =
  | { video: RawVideo; item?: string }
  | { problem: Remark; item?: string; isGap?: boolean }
  | { link: string; kind: 'sitemap' | 'next' };

/** Of rows, items or videos in one import. */
export const MOST_ENTRIES = 2_000_000;

export const remark = (where: string, message: string): { problem: Remark } => ({
  problem: { where, field: null, message, severity: 'note' },
});

export const gap = (where: string, message: string): { problem: Remark; isGap: true } => ({
  ...remark(where, message),
  isGap: true,
});

export const unreadableFile = (why: string): Error =>
  new errors.ValidationError(`Nothing was imported: ${why}`);

export const tooManyEntries = (): Error =>
  unreadableFile('it has over two million rows or items. Split it, and import each part.');
