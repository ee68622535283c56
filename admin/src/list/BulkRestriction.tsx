import { useDocumentRBAC, useNotification, useTable } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import type { RestrictionRequest, RightsField } from '../../../server/src/shared';
import { noticeOf } from '../components/restriction-result';
import { useSend } from '../strapi/requests';
import { useText } from '../text';
import { refsOf } from './refs';
import { RightsForm } from './RightsForm';

interface Props {
  field: RightsField;
  documents: Record<string, unknown>[];
  onClose(): void;
}

export default function BulkRestriction({ field, documents, onClose }: Props): ReactElement {
  const t = useText();
  const { toggleNotification } = useNotification();
  const mayPublish = useDocumentRBAC('BulkRestriction', ({ canPublish }) => canPublish);
  const selectRows = useTable('BulkRestriction', ({ selectRow }) => selectRow);
  const [send, isSending] = useSend('POST /restrict', { changesVideos: true });

  async function onApply(request: RestrictionRequest): Promise<void> {
    const result = await send({ ...request, videos: refsOf(documents) });
    if (!result) return;
    toggleNotification(noticeOf(t, result));
    onClose();
    // The table's selection holds copies of the rows, which are now out of date.
    selectRows([]);
  }

  // A translation may be published where the selected video is not, so the choice is always there.
  return (
    <RightsForm
      {...{ field, isSending, onApply, onClose }}
      count={documents.length}
      present={documents.map((document) => document[field])}
      offersLive={Boolean(mayPublish)}
    />
  );
}
