import { Button, Flex } from '@strapi/design-system';
import { useNotification } from '@strapi/strapi/admin';
import type { FormEvent, ReactElement } from 'react';

import type { SettingsView, SingleSetting } from '../../../../server/src/shared';
import { Stack } from '../../components/Stack';
import { useSend } from '../../strapi/requests';
import { useText } from '../../text';
import { Section } from '../Section';
import { FlagSetting, OtherFaults, TextSetting, trimmed, useDraft } from './inputs';

type Name =
  | Exclude<SingleSetting, 'webhooks'>
  | 'language'
  | 'title'
  | 'description'
  | 'pageSize'
  | 'everyHours';

interface Props {
  view: SettingsView;
  section: 'addresses' | 'mrss' | 'providers' | 'pages' | 'checks';
  /** Each setting, with an example of it. */
  examples: Partial<Record<Name, string>>;
}

/** A section of single values. Only those that the user has changed are sent, so others' changes stay. */
export function Values({ view, section, examples }: Props): ReactElement {
  const t = useText();
  const { toggleNotification } = useNotification();
  const group = section === 'mrss' || section === 'checks' ? section : undefined;
  const names = Object.keys(examples) as Name[];
  const stored: Partial<Record<Name, unknown>> = (group ? view.values[group] : view.values) ?? {};
  const edits = useDraft();
  const [save, isSaving] = useSend('POST /settings', {
    changesVideos: true,
    onFaults: edits.onFaults,
  });
  const draft = { ...edits, values: { ...stored, ...edits.values } };
  const changes = Object.entries(trimmed(edits.values))
    .filter(([name, value]) => value !== stored[name as Name])
    .map(([name, value = null]) => ({ group, name, value }));

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (!changes.length || (await save({ changes })) === undefined) return;
    edits.clear();
    toggleNotification({ type: 'success', message: t('settings.saved') });
  }

  return (
    <Section title={t(`settings.${section}`)} about={t(`settings.${section}.about`)}>
      <form onSubmit={submit} noValidate>
        <Stack gap={4} maxWidth="64rem">
          {names.map((name) => (
            <TextSetting
              key={name}
              {...{ draft, name }}
              label={t(`setting.${name}`)}
              hint={t(`setting.${name}.hint`)}
              placeholder={examples[name]}
              isNumber={name === 'pageSize' || name === 'everyHours'}
              isFixed={view.fixed.includes(group ? `${group}.${name}` : name)}
            />
          ))}
          {group === 'mrss' && (
            <FlagSetting
              draft={draft}
              name="enabled"
              whenOn={false}
              label={t('setting.noMainMrss')}
              isFixed={view.fixed.includes('mrss.enabled')}
            />
          )}
          <OtherFaults draft={draft} names={names} />
          <Flex>
            <Button type="submit" loading={isSaving} disabled={!changes.length}>
              {t('settings.save')}
            </Button>
          </Flex>
        </Stack>
      </form>
    </Section>
  );
}
