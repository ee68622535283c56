import type { VideoRef } from '../../../server/src/shared';

export const refsOf = (rows: object[]): VideoRef[] =>
  (rows as Partial<VideoRef>[]).map(({ documentId, locale }) => ({
    documentId: String(documentId),
    locale: locale ? String(locale) : null,
  }));
