import { DateTimePicker } from '@strapi/design-system';
import type { ReactElement } from 'react';

import { useText } from '../text';
import type { ControlProps } from './frame';

const LAST_DAY = new Date(2199, 11, 31);

export function DateControl({ label, value, disabled, onChange }: ControlProps): ReactElement {
  const t = useText();
  return (
    <DateTimePicker
      value={value ? new Date(String(value)) : null}
      maxDate={LAST_DAY}
      dateLabel={t('field.dateOf', { label })}
      timeLabel={t('field.timeOf', { label })}
      clearLabel={t('common.clear')}
      disabled={disabled}
      onChange={(date) => onChange(date?.toISOString() ?? null)}
      onClear={() => onChange(null)}
    />
  );
}
