import { useForm } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';
import { createGlobalStyle } from 'styled-components';
import { FIELDS, type Field, type Unchecked } from '../../../server/src/shared';

/** Whether a field is on the form. Once there it stays, so that emptying it does not take the focus away. */
export function useApplies(field: Field | undefined, hasDownloads: boolean): boolean {
  const applies = field && FIELDS[field].applies;
  const isDue = useForm(
    'useApplies',
    ({ values }) =>
      !field ||
      !applies ||
      Boolean((values as Unchecked)[field] || applies(values, { hasDownloads }))
  );
  const [wasDue, setWasDue] = useState(isDue);
  if (isDue && !wasDue) setWasDue(true);
  return isDue || wasDue;
}

// The form's grid would keep a gap for a row that has nothing else in it.
const WithoutEmptyRows = createGlobalStyle`
  div:has(> div > [data-video-absent]):not(:has(label, input, button)) {
    display: none;
  }
`;

export const Absent = (): ReactElement => (
  <span data-video-absent hidden>
    <WithoutEmptyRows />
  </span>
);
