import { useTable } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { FindingsInBrief } from '../components/Findings';
import { Stack } from '../components/Stack';
import { StateBadge } from '../components/State';
import { useRefetchWhenDue } from '../components/useRefetchWhenDue';
import { useRead } from '../strapi/requests';
import { refsOf } from './refs';
import { Rights } from '../fields/Rights';

/** Every cell asks for the whole page, so there is one request. */
export default function StateCell({ documentId }: { documentId: string }): ReactElement {
  const rows = useTable('StateCell', (table) => table.rows);
  const { data = [], refetch } = useRead('POST /listings', { videos: refsOf(rows) });
  const video = data.find((own) => own.documentId === documentId);
  useRefetchWhenDue(video ? [video] : [], refetch);

  return (
    <Stack gap={1} alignItems="flex-start" data-video-panel="cell">
      {video && <StateBadge {...video} />}
      {video && <Rights {...video} />}
      {video && <FindingsInBrief {...video} />}
    </Stack>
  );
}
