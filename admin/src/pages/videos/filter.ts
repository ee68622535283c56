import { DateTime } from 'luxon';
import type { VideoFilter } from '../../../../server/src/shared';

export const FILTER_NAMES = [
  'group',
  'title',
  'locale',
  'country',
  'platform',
  'hidden',
  'tag',
  'origin',
  'expires',
] as const;
export type FilterName = (typeof FILTER_NAMES)[number];
/** As the address has them. */
export type Choices = Partial<Record<FilterName, string>>;

export const PERIODS = {
  thisMonth: ['month', 0],
  nextMonth: ['month', 1],
  thisYear: ['year', 0],
} as const;

export function toFilter({ expires, ...choices }: Choices): VideoFilter {
  const [unit, ahead] = PERIODS[expires as keyof typeof PERIODS] ?? [];
  const start =
    unit &&
    DateTime.now()
      .startOf(unit)
      .plus({ [unit]: ahead });
  const period = start && {
    expiresFrom: start.toMillis(),
    expiresBefore: start.plus({ [unit]: 1 }).toMillis(),
  };
  return { ...(choices as VideoFilter), ...period };
}
