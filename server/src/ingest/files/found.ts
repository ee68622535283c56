import { errors } from '@strapi/utils';

import type { ImportProblem } from '../../shared';
import type { RawVideo } from '../types';

/** `item` tells one item of a feed from another, even where its file's URL keeps changing. */
export type Found =
  | { video: RawVideo; item?: string }
  | { problem: ImportProblem; item?: string }
  | { link: string; kind: 'sitemap' | 'next' };

/** Of rows, items or videos in one import. */
export const MOST_ENTRIES = 2_000_000;

export const remark = (where: string, message: string): { problem: ImportProblem } => ({
  problem: { where, field: null, message },
});

export const unreadableFile = (why: string): Error =>
  new errors.ValidationError(`Nothing was imported: ${why}`);

export const tooManyEntries = (): Error =>
  unreadableFile('it has over two million rows or items. Split it, and import each part.');
