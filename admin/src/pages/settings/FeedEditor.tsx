import { Checkbox, Flex, Typography } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { splitList, type Locale, type NamedFeed } from '../../../../server/src/shared';
import { useCountries } from '../../fields/audience/useCountries';
import { useText } from '../../text';
import { EntryForm, type EditorProps } from './Entries';
import { ChoiceSetting, FlagSetting, TextSetting, trimmed, useDraft, type Draft } from './inputs';

const TEXTS = [
  'host',
  'title',
  'description',
  'language',
  'pageSize',
  'takedownDays',
  'user',
  'password',
] as const;

/** The form is flat, and has a list as one value a line. */
const toForm = ({
  auth,
  category = [],
  tag = [],
  locale = [],
  country,
  ...rest
}: NamedFeed = {}): object => ({
  ...rest,
  ...auth,
  country: country?.toUpperCase(),
  locale: [locale].flat(),
  category: [category].flat().join('\n'),
  tag: [tag].flat().join('\n'),
});

function toFeed({ user, password, category, tag, locale, ...rest }: Draft['values']): object {
  const oneOrMore = (items: unknown[]): unknown => (items.length > 1 ? items : items[0]);
  const lines = (text: unknown): unknown => oneOrMore(splitList(String(text ?? ''), '\n'));
  return {
    ...rest,
    locale: oneOrMore(locale as string[]),
    category: lines(category),
    tag: lines(tag),
    auth: user || password ? { user, password } : undefined,
  };
}

function Locales({ draft, locales }: { draft: Draft; locales: Locale[] }): ReactElement {
  const t = useText();
  const chosen = draft.values.locale as string[];
  const gone = chosen
    .filter((code) => !locales.some((locale) => locale.code === code))
    .map((code) => ({ code, name: code }));
  return (
    <Flex role="group" aria-label={t('feed.locales')} gap={4} wrap="wrap">
      <Typography variant="pi" fontWeight="bold">
        {t('feed.locales')}
      </Typography>
      {[...locales, ...gone].map(({ code, name }) => (
        <Checkbox
          key={code}
          checked={chosen.includes(code)}
          onCheckedChange={(isOn) =>
            draft.set({
              locale: isOn ? [...chosen, code] : chosen.filter((other) => other !== code),
            })
          }
        >
          {name}
        </Checkbox>
      ))}
    </Flex>
  );
}

export function FeedEditor(props: EditorProps): ReactElement {
  const t = useText();
  const countries = useCountries();
  const { view, name: stored } = props;
  const draft = useDraft({
    name: stored,
    ...toForm(stored ? view.values.feeds?.[stored] : undefined),
  });
  const { name = '', ...values } = trimmed(draft.values);

  const heading = (key: 'videos' | 'channel' | 'partner'): ReactElement => (
    <Typography tag="h3" variant="delta">
      {t(`feed.${key}`)}
    </Typography>
  );
  const text = (own: (typeof TEXTS)[number]): ReactElement => (
    <TextSetting
      draft={draft}
      name={own}
      label={t(`feed.${own}`)}
      hint={t(`feed.${own}.hint`)}
      isNumber={own === 'pageSize' || own === 'takedownDays'}
    />
  );
  const list = (own: 'category' | 'tag'): ReactElement => (
    <TextSetting
      draft={draft}
      name={own}
      label={t(`feed.${own}`)}
      hint={t('feed.list.hint')}
      hasLines
    />
  );

  return (
    <EntryForm
      {...props}
      draft={draft}
      names={['name', 'category', 'tag', 'country', ...TEXTS]}
      changes={[{ group: 'feeds', name: String(name), value: toFeed(values), isNew: !stored }]}
    >
      {!stored && (
        <TextSetting
          draft={draft}
          name="name"
          label={t('setting.name')}
          hint={t('feed.name.hint')}
        />
      )}
      {heading('videos')}
      <Locales draft={draft} locales={view.locales} />
      {list('category')}
      {list('tag')}
      {text('host')}
      <ChoiceSetting
        draft={draft}
        name="country"
        label={t('feed.country')}
        choices={countries.all.map((country) => [country.code, country.name])}
        none={t('feed.anyCountry')}
      />
      <FlagSetting draft={draft} name="requireFile" label={t('feed.requireFile')} />
      {heading('partner')}
      <FlagSetting draft={draft} name="download" label={t('feed.download')} />
      <FlagSetting draft={draft} name="order" whenOn="modified" label={t('feed.order')} />
      {text('takedownDays')}
      {text('user')}
      {text('password')}
      {heading('channel')}
      {text('title')}
      {text('description')}
      {text('language')}
      {text('pageSize')}
    </EntryForm>
  );
}
