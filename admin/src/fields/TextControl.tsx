import { Textarea, TextInput } from '@strapi/design-system';
import type { ReactElement } from 'react';

import { cleanText, lengthOf, LIMITS } from '../../../server/src/shared';
import { Note } from '../components/Stack';
import { useText } from '../text';
import type { ControlProps } from './frame';

export function TextControl({ field, value, onChange, ...props }: ControlProps): ReactElement {
  const input = {
    value: String(value ?? ''),
    placeholder: props.placeholder,
    disabled: props.disabled,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value || null),
  };
  if (field === 'description') return <Textarea {...input} />;
  return <TextInput {...input} autoComplete="off" />;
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
