import { useParams } from 'react-router-dom';

import type { SourceLink } from '../../../server/src/shared/api';
import { useRead } from '../strapi/requests';

/** The entry that the open video follows, if any. */
export function useSource(isNeeded = true): SourceLink | undefined {
  const { id: documentId = 'create' } = useParams();
  const input = isNeeded && documentId !== 'create' && { documentId };
  return useRead('GET /source', input).currentData ?? undefined;
}
