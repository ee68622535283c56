import { Checkbox, Flex } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';

import type {
  PageSource,
  SettingChange,
  SourcePreview,
  SourceType,
} from '../../../../server/src/shared';
import { FormButton } from '../../components/FormButton';
import { ErrorNote, Note, Stack, Text } from '../../components/Stack';
import { useBases } from '../../fields/rules';
import { backendUrl } from '../../strapi/paths';
import { useSend } from '../../strapi/requests';
import { useText } from '../../text';
import { EntryForm, type EditorProps } from './Entries';
import { ChoiceSetting, FlagSetting, TextSetting, trimmed, useDraft, type Draft } from './inputs';

const PARTS = ['title', 'description', 'thumbnail'] as const;

function Found({ entries, videos }: SourcePreview): ReactElement {
  const t = useText();
  return (
    <Stack>
      <Text>{t('source.found', { entries, videos: videos.length })}</Text>
      {videos.map(({ entry, title, page, media, problems }, at) => (
        <Stack key={at} gap={0} padding={3} background="neutral100" hasRadius>
          <Text fontWeight="bold">{title ?? entry}</Text>
          <Note>{page}</Note>
          <Note>{media}</Note>
          {problems.map((problem) => (
            <ErrorNote key={problem.field + problem.code}>{t.labelled(problem)}</ErrorNote>
          ))}
        </Stack>
      ))}
    </Stack>
  );
}

function MoreOptions({ draft, type }: { draft: Draft; type: SourceType }): ReactElement {
  const t = useText();
  const { fields = ['*'] } = draft.values as Partial<PageSource>;
  const search = (name: string, isOn: boolean): void =>
    draft.set({ fields: isOn ? [...fields, name] : fields.filter((field) => field !== name) });
  return (
    <>
      {PARTS.map((name) => (
        <ChoiceSetting
          key={name}
          {...{ draft, name }}
          label={t(`source.${name}`)}
          none={t('source.automatic')}
          choices={(name === 'thumbnail' ? type.images : type.texts).map((attribute) => [
            attribute,
          ])}
        />
      ))}
      {type.relations.map((name) => (
        <Checkbox
          key={name}
          checked={fields.includes(name)}
          onCheckedChange={(isOn) => search(name, isOn === true)}
        >
          {t('source.relation', { name })}
        </Checkbox>
      ))}
    </>
  );
}

export function SourceEditor({ view, name, onClose }: EditorProps): ReactElement {
  const t = useText();
  const bases = useBases();
  const { page: stored, ...rest } = (name && view.values.sources?.[name]) || {};
  const free = view.types.filter(({ uid }) => !view.values.sources?.[uid]);
  // The pattern of each locale is kept under that locale's code.
  const draft = useDraft({
    uid: free[0]?.uid,
    ...rest,
    ...(typeof stored === 'object' ? { ...stored, byLocale: true } : { page: stored }),
  });
  const [showsMore, setShowsMore] = useState(false);
  const [preview, setPreview] = useState<SourcePreview & { of: object }>();
  const [find, isFinding] = useSend('POST /settings/preview', { onFaults: draft.onFaults });

  const values = trimmed(draft.values);
  const { uid = '', fields, title, description, thumbnail, byLocale, siteUrl } = values;
  const type = view.types.find((candidate) => candidate.uid === uid);
  const codes = view.locales.map(({ code }) => code);
  const page = byLocale
    ? Object.fromEntries(codes.flatMap((code) => (values[code] ? [[code, values[code]]] : [])))
    : values.page;
  const source = { uid, page, fields, title, description, thumbnail };
  // The addresses that the source needs are saved with it.
  const addresses = { siteUrl, mediaUrl: bases?.mediaUrl ? undefined : backendUrl() };
  const changes: SettingChange[] = [
    ...Object.entries(addresses).flatMap(([own, value]) => (value ? { name: own, value } : [])),
    { group: 'sources', name: String(uid), value: source, isNew: !name },
  ];
  const hint = t('source.page.hint', {
    names: [...(type?.slugs.slice(0, 4) ?? []), 'documentId', 'locale']
      .map((own) => `:${own}`)
      .join(', '),
  });

  async function look(): Promise<void> {
    const found = await find({ source, ...(addresses as object) });
    setPreview(found && { ...found, of: draft.values });
  }

  if (!name && !free.length) return <Text padding={6}>{t('source.noType')}</Text>;
  return (
    <EntryForm
      {...{ draft, changes, onClose }}
      names={['uid', 'siteUrl', ...(byLocale ? codes : ['page']), ...(showsMore ? PARTS : [])]}
    >
      <Text>{t('source.mainContent')}</Text>
      {!name && (
        <ChoiceSetting
          draft={draft}
          name="uid"
          label={t('source.type')}
          choices={free.map((own) => [own.uid, own.name])}
        />
      )}
      {!view.values.siteUrl && (
        <TextSetting
          draft={draft}
          name="siteUrl"
          label={t('setting.siteUrl')}
          hint={t('setting.siteUrl.hint')}
          placeholder="https://www.example.com"
        />
      )}
      {byLocale ? (
        view.locales.map(({ code, name: locale }) => (
          <TextSetting
            key={code}
            draft={draft}
            name={code}
            label={t('source.pageIn', { locale })}
            hint={hint}
          />
        ))
      ) : (
        <TextSetting
          draft={draft}
          name="page"
          label={t('import.page')}
          hint={hint}
          placeholder="/blog/:slug"
        />
      )}
      {(byLocale || (type?.isLocalised && codes.length > 1)) && (
        <FlagSetting draft={draft} name="byLocale" label={t('source.byLocale')} />
      )}
      {showsMore && type && <MoreOptions draft={draft} type={type} />}
      <Flex gap={2}>
        <FormButton variant="secondary" loading={isFinding} onClick={look}>
          {t('source.find')}
        </FormButton>
        <FormButton aria-expanded={showsMore} onClick={() => setShowsMore(!showsMore)}>
          {t('source.more')}
        </FormButton>
      </Flex>
      <div role="status">{preview?.of === draft.values && <Found {...preview} />}</div>
    </EntryForm>
  );
}
