import { SingleSelect, SingleSelectOption } from '@strapi/design-system';
import type { ReactElement } from 'react';

import { useText } from '../text';
import type { ControlProps } from './frame';

const CHOICES = { unset: null, yes: true, no: false };

type Choice = keyof typeof CHOICES;

export function BooleanControl({ value, disabled, onChange }: ControlProps): ReactElement {
  const t = useText();
  const choices = Object.keys(CHOICES) as Choice[];
  return (
    <SingleSelect
      value={choices.find((choice) => CHOICES[choice] === value) ?? 'unset'}
      disabled={disabled}
      onChange={(choice) => onChange(CHOICES[choice as Choice])}
    >
      {choices.map((choice) => (
        <SingleSelectOption key={choice} value={choice}>
          {t(`field.${choice}`)}
        </SingleSelectOption>
      ))}
    </SingleSelect>
  );
}
