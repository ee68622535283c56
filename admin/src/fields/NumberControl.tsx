import { TextInput, type TextInputProps } from '@strapi/design-system';
import { useState, type ComponentType, type ReactElement } from 'react';

import { parseSeconds, parseWhole, quoted, toClock, toNumber } from '../../../server/src/shared';
import type { ControlProps } from './frame';

interface Notation {
  /** Gives something else, or NaN, for text that is no number. */
  parse(text: string): unknown;
  format(value: unknown): string;
}

const plain = (parse: Notation['parse']): Notation => ({ parse, format: String });

export const WHOLE = plain(parseWhole);
// The Content Manager takes a big integer only as text.
export const BIG_WHOLE = plain((text) => {
  const count = parseWhole(text);
  return typeof count === 'number' ? String(count) : count;
});
// 1,299 could hold thousands or decimals, so it is no number.
export const DECIMAL = plain((text) => Number(text.replace(/,(?!\d{3})/, '.')));
export const DURATION: Notation = {
  parse: (text) => parseSeconds(text, true),
  format: (value) =>
    Number.isInteger(value) && Number(value) > 0 ? toClock(Number(value)) : String(value),
};

type Props = Omit<TextInputProps, 'value' | 'onChange'> &
  Pick<ControlProps, 'value' | 'onChange'> & { notation: Notation };

/** Shows what was typed, and keeps it in the form when it is no number, so that nothing is lost. */
export function NumberInput({ notation, value, onChange, ...props }: Props): ReactElement {
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  const stored = value ?? null;

  function onType(text: string): void {
    const parsed = text.trim() ? notation.parse(text.trim()) : null;
    const isRead = parsed === null || Number.isFinite(toNumber(parsed));
    // In quotes where the rules would read it in a way that may not be meant.
    const next = isRead ? parsed : Number.isNaN(toNumber(text)) ? text : quoted(text);
    setTyped({ text, value: next });
    onChange(next);
  }

  const text =
    typed?.value === stored ? typed.text : stored === null ? '' : notation.format(stored);
  return (
    <TextInput
      {...props}
      autoComplete="off"
      value={text}
      onChange={(event) => onType(event.target.value)}
    />
  );
}

export const numberControl = (notation: Notation): ComponentType<ControlProps> =>
  function NumberControl({ value, placeholder, disabled, onChange }) {
    return <NumberInput {...{ notation, value, placeholder, disabled, onChange }} />;
  };
