import { Field, SingleSelect, SingleSelectOption, TextInput } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { PRICE_TYPES } from '../../../server/src/shared';
import { useText } from '../text';
import type { ControlProps } from './frame';
import { DECIMAL, NumberInput } from './NumberControl';
import { Rows, rowsIn, type RowProps } from './Rows';

function PriceRow({ row, position, disabled, onChange }: RowProps): ReactElement {
  const t = useText();
  return (
    <>
      {' '}
      <Field.Root flex="3">
        {' '}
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
    </>
  );
}

export const PricesControl = (props: ControlProps): ReactElement => (
  <Rows
    {...props}
    kind="prices"
    inputsOf={(row) => <PriceRow {...row} />}
    newRow={{ type: 'purchase', currency: rowsIn(props.value).at(-1)?.currency }}
  />
);
