import { Flex } from '@strapi/design-system';
import { useTable } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';

import { StateBadge } from '../components/State';
import { useRead } from '../strapi/requests';
import { refsOf } from './refs';

/** Every cell asks for the whole page, so there is one request. */
export default function StateCell({ documentId }: { documentId: string }): ReactElement {
  const rows = useTable('StateCell', (table) => table.rows);
  const { data } = useRead('POST /listings', { videos: refsOf(rows) });
  const listing = data?.find((video) => video.documentId === documentId)?.listing;
  return <Flex data-video-panel="cell">{listing && <StateBadge listing={listing} />}</Flex>;
}
