import { Button, Checkbox, Modal } from '@strapi/design-system';
import { useDocumentRBAC, useNotification, useTable } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';

import { readField, Violation, type RestrictionRequest } from '../../../server/src/shared';
import { ErrorNote, Note, Stack, Text } from '../components/Stack';
import { toRule } from '../fields/audience/rule';
import { RuleEditor } from '../fields/audience/RuleEditor';
import { useSend } from '../strapi/requests';
import { useText } from '../text';
import { refsOf } from './refs';

interface Props {
  field: RestrictionRequest['field'];
  documents: Record<string, unknown>[];
  onClose(): void;
}

export default function BulkRestriction({ field, documents, onClose }: Props): ReactElement {
  const t = useText();
  const { toggleNotification } = useNotification();
  const mayPublish = useDocumentRBAC('BulkRestriction', ({ canPublish }) => canPublish);
  const selectRows = useTable('BulkRestriction', ({ selectRow }) => selectRow);
  const [send, isSending] = useSend('POST /restrict', { changesVideos: true });
  const isShared = new Set(documents.map((document) => JSON.stringify(document[field]))).size === 1;
  const [value, setValue] = useState<unknown>(isShared ? documents[0][field] : null);
  const [applyToLive, setApplyToLive] = useState(false);
  const published = documents.filter(({ status }) => status !== 'draft').length;
  const label = t.label(field);
  const read = readField(field, value, {});
  const { mode, items } = toRule(field, value);
  // This would lift every rule, which "Everywhere" says more plainly.
  const exceptsNothing = mode === 'deny' && !items.length;
  const mayApply = !exceptsNothing && !(read instanceof Violation);

  async function apply(): Promise<void> {
    const result = await send({ videos: refsOf(documents), field, value, applyToLive });
    if (!result) return;
    toggleNotification({
      type: result.skipped ? 'warning' : 'success',
      message: t('bulk.done', { ...result }),
    });
    onClose();
    // The table's selection holds copies of the rows, which are now out of date.
    selectRows([]);
  }

  return (
    <>
      <Modal.Body>
        <Stack gap={4} data-video-field={field}>
          <Text>{t('bulk.scope', { count: documents.length })}</Text>
          <RuleEditor {...{ field, label, value }} disabled={isSending} onChange={setValue} />
          {read instanceof Violation && <ErrorNote>{t.problem({ field, ...read })}</ErrorNote>}
          {exceptsNothing && <ErrorNote>{t('bulk.exceptsNothing')}</ErrorNote>}
          {published > 0 && (
            <Stack gap={1}>
              {mayPublish && (
                <Checkbox
                  checked={applyToLive}
                  onCheckedChange={(isOn) => setApplyToLive(isOn === true)}
                >
                  {t('bulk.live', { count: published })}
                </Checkbox>
              )}
              <Note>{t(applyToLive ? 'bulk.live.on' : 'bulk.live.off')}</Note>
            </Stack>
          )}
        </Stack>
      </Modal.Body>
      <Modal.Footer>
        <Button variant="tertiary" onClick={onClose}>
          {t('common.cancel')}
        </Button>
        <Button loading={isSending} disabled={!mayApply} onClick={apply}>
          {t('bulk.apply')}
        </Button>
      </Modal.Footer>
    </>
  );
}
