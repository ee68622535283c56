import { Button, Checkbox, Modal } from '@strapi/design-system';
import { useDocumentRBAC, useNotification, useTable } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';

import { readField, Violation, type RestrictionRequest } from '../../../server/src/shared';
import { Note, Stack, Text } from '../components/Stack';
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
  const read = readField(field, value, {});
  const { mode, items } = toRule(field, value);
  // This would lift every rule, which "Everywhere" says more plainly.
  const exceptsNothing = mode === 'deny' && !items.length;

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
          <RuleEditor
            field={field}
            label={t.label(field)}
            value={value}
            disabled={isSending}
            onChange={setValue}
          />
          {read instanceof Violation && (
            <Note textColor="danger600">{t.problem({ field, ...read })}</Note>
          )}
          {exceptsNothing && <Note textColor="danger600">{t('bulk.exceptsNothing')}</Note>}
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
        <Button
          loading={isSending}
          disabled={exceptsNothing || read instanceof Violation}
          onClick={apply}
        >
          {t('bulk.apply')}
        </Button>
      </Modal.Footer>
    </>
  );
}
