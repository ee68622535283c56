import { Textarea, TextInput } from '@strapi/design-system';
import type { ChangeEvent, ReactElement } from 'react';

import { cleanText, lengthOf, LIMITS } from '../../../server/src/shared';
import { Note } from '../components/Stack';
import { useText } from '../text';
import type { ControlProps } from './frame';

export function TextControl({
  field,
  value,
  placeholder,
  disabled,
  onChange,
}: ControlProps): ReactElement {
  const props = {
    value: String(value ?? ''),
    placeholder,
    disabled,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      onChange(event.target.value || null),
  };
  return field === 'description' ? (
    <Textarea {...props} />
  ) : (
    <TextInput {...props} autoComplete="off" />
  );
}

export function Counter({ field, value }: ControlProps): ReactElement | null {
  const t = useText();
  if (field !== 'title' && field !== 'description') return null;
  const [length, limit] = [lengthOf(cleanText(String(value ?? ''))), LIMITS[field]];
  return (
    <Note textColor={length > limit ? 'danger600' : 'neutral600'}>
      {t('field.counter', { length, limit })}
    </Note>
  );
}
