import { useParams } from 'react-router-dom';

import type { SourceLink } from '../../../server/src/shared/api';
import { useRead } from '../requests';

/** The entry that the open video follows, if any. */
export function useSource(isNeeded = true): SourceLink | undefined {
  const { id: documentId = 'create' } = useParams();
  const request = { path: '/source', params: { documentId }, isStable: true };
  return (
    useRead<SourceLink | null>(isNeeded && documentId !== 'create' && request).currentData ??
    undefined
  );
}
