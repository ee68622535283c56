import { Flex } from '@strapi/design-system';
import { useTable } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { StateBadge } from '../components/State';
import { useRefetchWhenDue } from '../components/useRefetchWhenDue';
import { useRead } from '../strapi/requests';
import { refsOf } from './refs';
import { Rights } from './Rights';

interface Props {
  documentId: string;
  shows: 'state' | 'rights';
}

/** Every cell asks for the whole page, so there is one request. */
export default function StateCell({ documentId, shows }: Props): ReactElement {
  const rows = useTable('StateCell', (table) => table.rows);
  const { data = [], refetch } = useRead('POST /listings', { videos: refsOf(rows) });
  const video = data.find((own) => own.documentId === documentId);
  useRefetchWhenDue(video && shows === 'state' ? [video] : [], refetch);
  const Shown = shows === 'state' ? StateBadge : Rights;
  return <Flex data-video-panel="cell">{video && <Shown {...video} />}</Flex>;
}
