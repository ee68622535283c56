import { unstable_useDocument, unstable_useDocumentLayout } from '@strapi/strapi/admin';
import { isField, VIDEO_UID } from '../../../server/src/shared';

/** The labels of the app's own fields of Video that would stop the Content Manager from publishing these values. */
export function useFaultyAppFields(values: object): string[] {
  const { schema, validate } = unstable_useDocument({
    model: VIDEO_UID,
    collectionType: 'collection-types',
  });
  const inputs = unstable_useDocumentLayout(VIDEO_UID)
    .edit.layout.flat(2)
    .filter(({ name }) => !isField(name));
  const faults = (schema && inputs.length && validate(values as never)) || {};
  return inputs.filter(({ name }) => name in faults).map(({ label }) => label);
}
