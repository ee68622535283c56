import { useForm } from '@strapi/strapi/admin';
import { useCallback } from 'react';

import type { Unchecked } from '../../../server/src/video/types';

/** Sets several fields of the form; an undefined value leaves its field as it is. */
export function useFill(): (fields: Unchecked) => void {
  const setField = useForm('useFill', ({ onChange }) => onChange);
  return useCallback(
    (fields) => {
      for (const [name, value] of Object.entries(fields)) {
        if (value !== undefined) setField(name, value);
      }
    },
    [setField]
  );
}
