import type { Core, UID } from '@strapi/strapi';

import type { SourceLink } from '../../shared';

type EntryRef = Pick<SourceLink, 'uid' | 'documentId'>;

/** How a video records the entry that it follows. */
export const toSourceEntry = ({ uid, documentId }: EntryRef): string => `${uid}/${documentId}`;

export function fromSourceEntry(sourceEntry: string): EntryRef {
  const at = sourceEntry.indexOf('/');
  return { uid: sourceEntry.slice(0, at), documentId: sourceEntry.slice(at + 1) };
}

export function linkTo(strapi: Core.Strapi, sourceEntry: string): SourceLink {
  const ref = fromSourceEntry(sourceEntry);
  return {
    ...ref,
    isSingleType: strapi.contentTypes[ref.uid as UID.ContentType]?.kind === 'singleType',
  };
}
