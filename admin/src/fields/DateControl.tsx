import { DateTimePicker } from '@strapi/design-system';
import type { ReactElement } from 'react';

import { useText } from '../text';
import type { ControlProps } from './frame';

const LAST_DAY = new Date(2199, 11, 31);

const minuteOf = (date?: Date | null): number | undefined =>
  date ? Math.floor(date.getTime() / 60_000) : undefined;

export function DateControl({ label, value, disabled, onChange }: ControlProps): ReactElement {
  const t = useText();
  const stored = value ? new Date(String(value)) : null;
  // The picker reports its date whenever the focus leaves it, and without the seconds.
  function onPick(date?: Date): void {
    if (minuteOf(date) !== minuteOf(stored)) onChange(date?.toISOString() ?? null);
  }
  return (
    <DateTimePicker
      value={stored}
      maxDate={LAST_DAY}
      dateLabel={t('field.dateOf', { label })}
      timeLabel={t('field.timeOf', { label })}
      monthSelectLabel={t('field.month')}
      yearSelectLabel={t('field.year')}
      clearLabel={t('common.clear')}
      disabled={disabled}
      onChange={onPick}
      onClear={() => onChange(null)}
    />
  );
}
