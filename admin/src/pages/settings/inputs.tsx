import {
  Checkbox,
  Field,
  SingleSelect,
  SingleSelectOption,
  Textarea,
  TextInput,
} from '@strapi/design-system';
import { useState, type ReactElement } from 'react';

import { ErrorNote } from '../../components/Stack';
import type { Fault } from '../../strapi/requests';
import { useText } from '../../text';

/** The values of a form, by the last part of each setting's path. Empty ones are undefined. */
export interface Draft {
  values: Record<string, unknown>;
  set(changes: Record<string, unknown>): void;
  clear(): void;
  faults: Fault[];
  onFaults(faults: Fault[]): void;
}

export function useDraft(initial: object = {}): Draft {
  const [values, setValues] = useState<Draft['values']>({ ...initial });
  const [faults, onFaults] = useState<Fault[]>([]);
  function set(changes: Draft['values']): void {
    setValues((old) => ({ ...old, ...changes }));
    onFaults((old) => old.filter((fault) => keyOf(fault) && !(keyOf(fault) in changes)));
  }
  return { values, set, clear: () => setValues({}), faults, onFaults };
}

const keyOf = ({ path }: Fault): string => path.at(-1) ?? '';

/** The server's message starts with the path of the setting, which the label has just said. */
const messageOf = ({ message }: Fault): string =>
  message.replace(/^[\w.[\]"-]+(?= (?:must|is a required))/, 'This').replace(/^\w+: /, '');

export interface InputProps {
  draft: Draft;
  name: string;
  label: string;
  hint?: string;
  isFixed?: boolean;
}

function Frame({
  draft,
  name,
  label,
  hint,
  isFixed,
  children,
}: InputProps & { children: ReactElement }): ReactElement {
  const t = useText();
  const fault = draft.faults.find((candidate) => keyOf(candidate) === name);
  return (
    <Field.Root
      name={name}
      hint={isFixed ? t('settings.fixed') : hint}
      error={fault && messageOf(fault)}
    >
      <Field.Label>{label}</Field.Label>
      {children}
      <Field.Hint />
      <Field.Error />
    </Field.Root>
  );
}

export function TextSetting({
  placeholder,
  isNumber,
  hasLines,
  ...props
}: InputProps & { placeholder?: string; isNumber?: boolean; hasLines?: boolean }): ReactElement {
  const { draft, name, isFixed } = props;
  const input = {
    placeholder,
    disabled: isFixed,
    value: String(draft.values[name] ?? ''),
    onChange: ({ target: { value } }: { target: { value: string } }) =>
      draft.set({ [name]: value && isNumber ? Number(value) : value || undefined }),
  };
  return (
    <Frame {...props}>
      {hasLines ? (
        <Textarea {...input} style={{ height: '6.4rem' }} />
      ) : (
        <TextInput {...input} type={isNumber ? 'number' : 'text'} autoComplete="off" />
      )}
    </Frame>
  );
}

// The design system takes an empty value for no choice at all.
const NONE = '-';

/** `choices` are values with their labels. `none` is the label of having no value, if that is a choice. */
export function ChoiceSetting({
  choices,
  none,
  ...props
}: InputProps & { choices: string[][]; none?: string }): ReactElement {
  const { draft, name, isFixed } = props;
  const value = draft.values[name] as string | undefined;
  const unlisted = value && !choices.some(([own]) => own === value) ? [[value]] : [];
  return (
    <Frame {...props}>
      <SingleSelect
        disabled={isFixed}
        value={value ?? (none && NONE)}
        onChange={(chosen) => draft.set({ [name]: chosen === NONE ? undefined : chosen })}
      >
        {[...(none ? [[NONE, none]] : []), ...choices, ...unlisted].map(([own, label = own]) => (
          <SingleSelectOption key={own} value={own}>
            {label}
          </SingleSelectOption>
        ))}
      </SingleSelect>
    </Frame>
  );
}

export function FlagSetting({
  draft,
  name,
  label,
  isFixed,
  whenOn = true,
}: InputProps & { whenOn?: unknown }): ReactElement {
  return (
    <Checkbox
      checked={draft.values[name] === whenOn}
      disabled={isFixed}
      onCheckedChange={(isOn) => draft.set({ [name]: isOn ? whenOn : undefined })}
    >
      {label}
    </Checkbox>
  );
}

/** The faults that belong to none of these inputs. */
export function OtherFaults({ draft, names }: { draft: Draft; names: string[] }): ReactElement {
  const others = draft.faults.filter((fault) => !names.includes(keyOf(fault)));
  return (
    <div role="alert">
      {others.map((fault) => (
        <ErrorNote key={fault.message}>{messageOf(fault)}</ErrorNote>
      ))}
    </div>
  );
}

export const trimmed = (values: Draft['values']): Draft['values'] =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? value.trim() || undefined : value,
    ])
  );
