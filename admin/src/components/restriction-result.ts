import { quoted, type RestrictionResult } from '../../../server/src/shared';
import type { Translate } from '../text';

/** What a change of rights did, and what it left. */
export function noticeOf(
  t: Translate,
  { unfit, ...counts }: RestrictionResult
): { type: 'warning' | 'success'; message: string; blockTransition: boolean } {
  const left =
    unfit && `${t('bulk.unfit', { count: unfit.count })} ${unfit.titles.map(quoted).join(', ')}`;
  const isPartial = Boolean(unfit ?? counts.skipped);
  return {
    type: isPartial ? 'warning' : 'success',
    message: `${t('bulk.done', counts)} ${left ?? ''}`.trim(),
    blockTransition: isPartial,
  };
}
