import type { ReactElement } from 'react';

import { useText } from '../../text';
import { EntryForm, useEntryDraft, type EditorProps } from './Entries';
import { ChoiceSetting, FlagSetting, TextSetting, trimmed } from './inputs';

export function ImportEditor(props: EditorProps): ReactElement {
  const t = useText();
  const draft = useEntryDraft(props, 'imports');
  const { name = '', ...value } = trimmed(draft.values);
  return (
    <EntryForm
      {...props}
      draft={draft}
      names={['name', 'url', 'everyMinutes', 'locale', 'page']}
      changes={[{ group: 'imports', name: String(name), value, isNew: !props.name }]}
    >
      {!props.name && (
        <TextSetting
          draft={draft}
          name="name"
          label={t('setting.name')}
          hint={t('schedule.name.hint')}
        />
      )}
      <TextSetting draft={draft} name="url" label={t('schedule.url')} placeholder="https://" />
      <TextSetting
        draft={draft}
        name="everyMinutes"
        label={t('schedule.everyMinutes')}
        placeholder="60"
        isNumber
      />
      <ChoiceSetting
        draft={draft}
        name="locale"
        label={t('common.locale')}
        choices={props.view.locales.map(({ code, name: locale }) => [code, locale])}
        none={t('schedule.defaultLocale')}
      />
      <TextSetting
        draft={draft}
        name="page"
        label={t('import.page')}
        hint={t('import.page.hint')}
        placeholder="/watch/:id"
      />
      <FlagSetting draft={draft} name="publish" label={t('import.publish')} />
      <FlagSetting draft={draft} name="missing" whenOn="unpublish" label={t('import.missing')} />
      <FlagSetting draft={draft} name="skipDeadFiles" label={t('import.skipDeadFiles')} />
    </EntryForm>
  );
}
