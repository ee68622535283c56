import { useDocumentRBAC, useForm } from '@strapi/strapi/admin';

import type { Unchecked } from '../../../server/src/shared';

/** The fields that the role may change in the open video. */
export function useEditable(): string[] {
  const isStored = useForm('useEditable', ({ initialValues }) => 'documentId' in initialValues);
  return useDocumentRBAC('useEditable', (rights) =>
    isStored ? rights.canUpdateFields : rights.canCreateFields
  );
}

/** Sets several fields of the form; an undefined value leaves its field as it is. */
export function useFill(): (fields: Unchecked) => void {
  const setField = useForm('useFill', ({ onChange }) => onChange);
  const editable = useEditable();
  return (fields) => {
    for (const [name, value] of Object.entries(fields)) {
      if (value !== undefined && editable.includes(name)) setField(name, value);
    }
  };
}
