import { useDocumentRBAC, useForm } from '@strapi/strapi/admin';
import { useCallback } from 'react';
import {
  FIELD_NAMES,
  SAVE_STOPPER,
  toStorable,
  type Field,
  type Filled,
} from '../../../server/src/shared';

/** The fields that the role may read, or change, in the open video. */
export function useAllowedFields(right: 'canReadFields' | 'canUpdateFields'): string[] {
  const isStored = useForm(
    'useAllowedFields',
    ({ initialValues }) => 'documentId' in initialValues
  );
  return useDocumentRBAC(
    'useAllowedFields',
    (rights) => rights[isStored ? right : 'canCreateFields']
  );
}

export const useEditable = (): string[] => useAllowedFields('canUpdateFields');

/** Makes the form what `change` makes of its present values, as far as the role may. `own` is set in any case. */
export function useFill(): (change: (form: Filled) => Filled, own?: Field) => void {
  const setField = useForm('useFill', ({ onChange }) => onChange);
  const getValues = useForm('useFill', (form) => form.getValues as () => Filled);
  const editable = useEditable();
  return useCallback(
    (change, own) => {
      const before = getValues();
      const after = change(before);
      for (const name of FIELD_NAMES) {
        if (name === own || (after[name] !== before[name] && editable.includes(name))) {
          setField(name, after[name]);
        }
      }
      const isStopped = toStorable(after).problems.length > 0;
      if (isStopped !== Boolean(Reflect.get(before, SAVE_STOPPER))) {
        setField(SAVE_STOPPER, isStopped ? 'no number' : undefined);
      }
      if (after.filledFrom !== before.filledFrom) setField('filledFrom', after.filledFrom);
    },
    [setField, getValues, editable]
  );
}
