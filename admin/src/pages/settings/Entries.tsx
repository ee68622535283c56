import { Button, Dialog, Flex, Modal } from '@strapi/design-system';
import { Plus } from '@strapi/icons';
import { ConfirmDialog, useNotification } from '@strapi/strapi/admin';
import {
  useState,
  type ComponentType,
  type FormEvent,
  type ReactElement,
  type ReactNode,
} from 'react';

import type { SettingChange, SettingsView } from '../../../../server/src/shared';
import { ErrorNote, Note, Stack, Text } from '../../components/Stack';
import { useSend } from '../../strapi/requests';
import { useText } from '../../text';
import { Section } from '../Section';
import { OtherFaults, useDraft, type Draft } from './inputs';

type Group = 'sources' | 'feeds' | 'imports';

export interface EditorProps {
  view: SettingsView;
  /** Undefined for a new entry. */
  name?: string;
  onClose(): void;
}

interface FormProps extends Pick<EditorProps, 'onClose'> {
  draft: Draft;
  /** The inputs that show their own faults. */
  names: string[];
  changes: SettingChange[];
  children: ReactNode;
}

/** The body and buttons of the dialog in which one entry is edited. */
export function EntryForm({ draft, names, changes, onClose, children }: FormProps): ReactElement {
  const t = useText();
  const { toggleNotification } = useNotification();
  const [save, isSaving] = useSend('POST /settings', {
    changesVideos: true,
    onFaults: draft.onFaults,
  });
  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if ((await save({ changes })) === undefined) return;
    toggleNotification({ type: 'success', message: t('settings.saved') });
    onClose();
  }
  return (
    <form onSubmit={submit} noValidate style={{ display: 'contents' }}>
      <Modal.Body>
        <Stack gap={4}>{children}</Stack>
      </Modal.Body>
      <Modal.Footer gap={4}>
        <Button type="button" variant="tertiary" onClick={onClose}>
          {t('common.cancel')}
        </Button>
        <OtherFaults draft={draft} names={names} />
        <Button type="submit" loading={isSaving}>
          {t('settings.save')}
        </Button>
      </Modal.Footer>
    </form>
  );
}

export const useEntryDraft = ({ view, name }: EditorProps, group: Group): Draft =>
  useDraft(name ? { name, ...view.values[group]?.[name] } : {});

interface Props {
  view: SettingsView;
  group: Group;
  Editor: ComponentType<EditorProps>;
  /** An entry's heading, and a line about it. */
  describe(name: string): [string, string];
}

export function Entries({ view, group, Editor, describe }: Props): ReactElement {
  const t = useText();
  const [editing, setEditing] = useState<{ name?: string }>();
  const [save] = useSend('POST /settings', { changesVideos: true });
  const close = (): void => setEditing(undefined);

  function toRow(name: string): ReactElement {
    const [title, about] = describe(name);
    const misfit = group === 'sources' && view.misfits[name];
    return (
      <Flex key={name} gap={2} padding={3} paddingLeft={4} background="neutral100" hasRadius>
        <Stack gap={0}>
          <Text fontWeight="bold">{title}</Text>
          <Note>{about}</Note>
          {misfit && <ErrorNote>{misfit}</ErrorNote>}
        </Stack>
        {view.fixed.includes(`${group}.${name}`) ? (
          <Flex shrink={0}>
            <Note>{t('settings.fixed')}</Note>
          </Flex>
        ) : (
          <>
            <Button
              variant="tertiary"
              aria-label={t('settings.editOf', { title })}
              onClick={() => setEditing({ name })}
            >
              {t('settings.edit')}
            </Button>
            <Dialog.Root>
              <Dialog.Trigger>
                <Button variant="danger-light" aria-label={t('common.remove', { name: title })}>
                  {t('settings.remove')}
                </Button>
              </Dialog.Trigger>
              <ConfirmDialog
                onConfirm={async () =>
                  void (await save({ changes: [{ group, name, value: null }] }))
                }
              >
                {t(`settings.${group}.remove`, { title })}
              </ConfirmDialog>
            </Dialog.Root>
          </>
        )}
      </Flex>
    );
  }

  const add = (
    <Button variant="secondary" startIcon={<Plus />} onClick={() => setEditing({})}>
      {t(`settings.${group}.add`)}
    </Button>
  );
  return (
    <Section title={t(`settings.${group}`)} about={t(`settings.${group}.about`)} action={add}>
      {Object.keys(view.values[group] ?? {}).map(toRow)}
      <Modal.Root open={Boolean(editing)} onOpenChange={close}>
        <Modal.Content aria-describedby={undefined}>
          <Modal.Header closeLabel={t('common.close')}>
            <Modal.Title>
              {editing?.name ? describe(editing.name)[0] : t(`settings.${group}.add`)}
            </Modal.Title>
          </Modal.Header>
          {editing && <Editor view={view} name={editing.name} onClose={close} />}
        </Modal.Content>
      </Modal.Root>
    </Section>
  );
}
