import { Flex, IconButton } from '@strapi/design-system';
import { Plus, Trash } from '@strapi/icons';
import { useRef, type ReactElement, type ReactNode } from 'react';
import { isRecord } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Stack } from '../components/Stack';
import { useText } from '../text';
import type { ControlProps } from './frame';

export type Row = Record<string, unknown>;

export interface RowProps {
  row: Row;
  position: number;
  disabled: boolean;
  onChange(row: Row): void;
}

export const rowsIn = (value: unknown): Row[] =>
  Array.isArray(value) ? value.filter(isRecord) : [];

interface Props extends Pick<ControlProps, 'value' | 'disabled' | 'onChange'> {
  kind: 'prices' | 'moments' | 'captions';
  /** Each needs a Field of its own; else all would take the id and the label of the list. */
  inputsOf(props: RowProps): ReactNode;
  newRow: Row;
  /** Buttons beside the one that adds a row. */
  children?: ReactNode;
}

/** A list of rows that can be added and removed. */
export function Rows({
  kind,
  inputsOf,
  newRow,
  children,
  value,
  disabled,
  onChange,
}: Props): ReactElement {
  const t = useText();
  const rows = rowsIn(value);
  const addButton = useRef<HTMLButtonElement>(null);
  const isAdding = useRef(false);

  function remove(at: number): void {
    addButton.current?.focus();
    onChange(rows.length > 1 ? rows.filter((_, other) => other !== at) : null);
  }

  // A new row takes the focus as it appears.
  function focusIfAdded(row: HTMLElement | null): void {
    if (!row || !isAdding.current) return;
    isAdding.current = false;
    row.querySelector<HTMLElement>('[role=combobox], input')?.focus();
  }

  return (
    <Stack>
      {rows.map((row, at) => (
        <Flex key={at} gap={2} ref={at === rows.length - 1 ? focusIfAdded : undefined}>
          {inputsOf({
            row,
            position: at + 1,
            disabled,
            onChange: (next) => onChange(rows.map((old, other) => (other === at ? next : old))),
          })}
          <IconButton
            type="button"
            size="L"
            label={t('common.remove', { name: t(`${kind}.name`, { position: at + 1 }) })}
            disabled={disabled}
            onClick={() => remove(at)}
          >
            <Trash />
          </IconButton>
        </Flex>
      ))}
      <Flex gap={2} wrap="wrap">
        <FormButton
          ref={addButton}
          startIcon={<Plus />}
          disabled={disabled}
          onClick={() => {
            isAdding.current = true;
            onChange([...rows, newRow]);
          }}
        >
          {t(`${kind}.add`)}
        </FormButton>
        {children}
      </Flex>
    </Stack>
  );
}
