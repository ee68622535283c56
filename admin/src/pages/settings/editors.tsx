import type { ReactElement } from 'react';

import type { SettingChange } from '../../../../server/src/shared';
import { useText } from '../../text';
import { EntryForm, useEntryDraft, type EditorProps } from './Entries';
import { ChoiceSetting, FlagSetting, TextSetting, trimmed, type Draft } from './inputs';

function changeOf(group: 'feeds' | 'imports', draft: Draft, isNew: boolean): SettingChange[] {
  const { name = '', ...value } = trimmed(draft.values);
  return [{ group, name: String(name), value, isNew }];
}

const localesOf = ({ view }: EditorProps): string[][] =>
  view.locales.map(({ code, name }) => [code, name]);

const FILTERS = ['category', 'tag', 'host'] as const;

export function FeedEditor(props: EditorProps): ReactElement {
  const t = useText();
  const draft = useEntryDraft(props, 'feeds');
  return (
    <EntryForm
      {...props}
      draft={draft}
      names={['name', 'locale', ...FILTERS]}
      changes={changeOf('feeds', draft, !props.name)}
    >
      {!props.name && (
        <TextSetting
          draft={draft}
          name="name"
          label={t('setting.name')}
          hint={t('feed.name.hint')}
        />
      )}
      <ChoiceSetting
        draft={draft}
        name="locale"
        label={t('common.locale')}
        choices={localesOf(props)}
        none={t('feed.anyLocale')}
      />
      {FILTERS.map((name) => (
        <TextSetting key={name} draft={draft} name={name} label={t(`feed.${name}`)} />
      ))}
      <FlagSetting draft={draft} name="requireFile" label={t('feed.requireFile')} />
    </EntryForm>
  );
}

export function ImportEditor(props: EditorProps): ReactElement {
  const t = useText();
  const draft = useEntryDraft(props, 'imports');
  return (
    <EntryForm
      {...props}
      draft={draft}
      names={['name', 'url', 'everyMinutes', 'locale', 'page']}
      changes={changeOf('imports', draft, !props.name)}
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
        choices={localesOf(props)}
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
