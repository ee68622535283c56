import { unstable_useDocument, unstable_useDocumentLayout } from '@strapi/strapi/admin';
import { isField, VIDEO_UID } from '../../../server/src/shared';

/** The labels of the app's own fields of Video that would stop the Content Manager from publishing these values. */
export function useFaultyAppFields(values: object, readable: string[]): string[] {
  const { schema, validate } = unstable_useDocument({
    model: VIDEO_UID,
    collectionType: 'collection-types',
  });
  const inputs = unstable_useDocumentLayout(VIDEO_UID).edit.layout.flat(2);
  // A role has rights on the fields of a component, as `seo.title`.
  const names = [...new Set(readable.map((path) => path.split('.')[0]))].filter(
    (name) => !isField(name)
  );
  const faults = (schema && names.length && validate(values as never)) || {};
  return names
    .filter((name) => name in faults)
    .map((name) => inputs.find((input) => input.name === name)?.label ?? name);
}
