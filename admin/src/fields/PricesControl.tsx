import {
  Field,
  Flex,
  IconButton,
  SingleSelect,
  SingleSelectOption,
  TextInput,
} from '@strapi/design-system';
import { Plus, Trash } from '@strapi/icons';
import { useRef, type ReactElement } from 'react';

import { isRecord, PRICE_TYPES } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Stack } from '../components/Stack';
import { useText } from '../text';
import type { ControlProps } from './frame';
import { DECIMAL, NumberInput } from './NumberControl';

type Row = Record<string, unknown>;

interface RowProps {
  row: Row;
  position: number;
  disabled: boolean;
  /** With no row, removes it. */
  onChange(row?: Row): void;
}

// Each input has a Field of its own; else all would take the id and the label of the list.
function PriceRow({ row, position, disabled, onChange }: RowProps): ReactElement {
  const t = useText();
  return (
    <Flex gap={2}>
      <Field.Root flex="3">
        <SingleSelect
          aria-label={t('prices.type', { position })}
          value={String(row.type ?? '').toLowerCase()}
          disabled={disabled}
          onChange={(type) => onChange({ ...row, type })}
        >
          {PRICE_TYPES.map((type) => (
            <SingleSelectOption key={type} value={type}>
              {t(`prices.type.${type}`)}
            </SingleSelectOption>
          ))}
        </SingleSelect>
      </Field.Root>
      <Field.Root flex="3">
        <NumberInput
          aria-label={t('prices.amount', { position })}
          placeholder="1.99"
          notation={DECIMAL}
          value={row.amount}
          disabled={disabled}
          onChange={(amount) => onChange({ ...row, amount })}
        />
      </Field.Root>
      <Field.Root flex="2">
        <TextInput
          aria-label={t('prices.currency', { position })}
          placeholder="EUR"
          maxLength={3}
          value={String(row.currency ?? '')}
          disabled={disabled}
          onChange={({ target }) => onChange({ ...row, currency: target.value.toUpperCase() })}
        />
      </Field.Root>
      <IconButton
        type="button"
        size="L"
        label={t('common.remove', { name: t('prices.name', { position }) })}
        disabled={disabled}
        onClick={() => onChange()}
      >
        <Trash />
      </IconButton>
    </Flex>
  );
}

export function PricesControl({ value, disabled, onChange }: ControlProps): ReactElement {
  const t = useText();
  const rows = Array.isArray(value) ? value.filter(isRecord) : [];
  const addButton = useRef<HTMLButtonElement>(null);
  function setRow(at: number, row?: Row): void {
    if (!row) addButton.current?.focus();
    const next = [...rows.slice(0, at), ...(row ? [row] : []), ...rows.slice(at + 1)];
    onChange(next.length ? next : null);
  }
  return (
    <Stack>
      {rows.map((row, at) => (
        <PriceRow
          key={at}
          row={row}
          position={at + 1}
          disabled={disabled}
          onChange={(next) => setRow(at, next)}
        />
      ))}
      <Flex>
        <FormButton
          ref={addButton}
          startIcon={<Plus />}
          disabled={disabled}
          onClick={() => setRow(rows.length, { type: 'purchase', currency: rows.at(-1)?.currency })}
        >
          {t('prices.add')}
        </FormButton>
      </Flex>
    </Stack>
  );
}
