import { Field, TextInput } from '@strapi/design-system';
import { useForm } from '@strapi/strapi/admin';
import type { ClipboardEvent, ReactElement } from 'react';
import { chaptersIn, type Unchecked } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { useText } from '../text';
import type { ControlProps } from './frame';
import { DURATION, NumberInput } from './NumberControl';
import { Rows, rowsIn, type RowProps } from './Rows';

const START = {
  ...DURATION,
  format: (start: unknown) => (start === 0 ? '0:00' : DURATION.format(start)),
};

function MomentRow({ row, position, disabled, onChange }: RowProps): ReactElement {
  const t = useText();
  return (
    <>
      <Field.Root width="9rem" shrink={0}>
        <NumberInput
          aria-label={t('moments.start', { position })}
          placeholder="0:00"
          notation={START}
          value={row.start}
          disabled={disabled}
          onChange={(start) => onChange({ ...row, start })}
        />
      </Field.Root>
      <Field.Root flex="1" minWidth={0}>
        <TextInput
          aria-label={t('moments.title', { position })}
          autoComplete="off"
          value={String(row.name ?? '')}
          disabled={disabled}
          onChange={({ target }) => onChange({ ...row, name: target.value })}
        />
      </Field.Root>
    </>
  );
}

export function MomentsControl(props: ControlProps): ReactElement {
  const { field, value, disabled, onChange } = props;
  const t = useText();
  const rows = rowsIn(value);
  const description = useForm(
    'MomentsControl',
    ({ values }) => field && (values as Unchecked).description
  );
  const offered = rows.length ? [] : chaptersIn(String(description ?? ''));

  // A pasted chapter takes the place of a row with its start, and of empty ones.
  function onPaste(event: ClipboardEvent): void {
    const pasted = chaptersIn(event.clipboardData.getData('text'));
    if (!pasted.length || disabled) return;
    event.preventDefault();
    const kept = rows.filter(
      ({ start, name }) => name && !pasted.some((chapter) => chapter.start === start)
    );
    onChange([...kept, ...pasted].sort((a, b) => Number(a.start) - Number(b.start)));
  }

  return (
    <div onPaste={onPaste}>
      <Rows
        {...props}
        kind="moments"
        inputsOf={(row) => <MomentRow {...row} />}
        newRow={{ start: rows.length ? null : 0, name: '' }}
      >
        {offered.length > 1 && (
          <FormButton
            variant="secondary"
            disabled={disabled}
            onClick={({ currentTarget }) => {
              (currentTarget.previousElementSibling as HTMLElement).focus();
              onChange(offered);
            }}
          >
            {t('moments.offer', { count: offered.length })}
          </FormButton>
        )}
      </Rows>
    </div>
  );
}
