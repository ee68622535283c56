import { errors } from '@strapi/utils';

import type { ImportProblem } from '../../shared';
import type { RawVideo } from '../types';

export type Found =
  { video: RawVideo } | { link: string; kind: 'sitemap' | 'next' } | { problem: ImportProblem };

export const remark = (where: string, message: string): { problem: ImportProblem } => ({
  problem: { where, field: null, message },
});

export const unreadableFile = (why: string): Error =>
  new errors.ValidationError(`Nothing was imported: ${why}`);
