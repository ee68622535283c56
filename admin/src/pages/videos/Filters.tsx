import { Field, SingleSelect, SingleSelectOption, TextInput } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { GROUPS, ORIGINS, PLATFORMS } from '../../../../server/src/shared';
import { useCountries } from '../../fields/audience/useCountries';
import { useRead } from '../../strapi/requests';
import { useText } from '../../text';
import { PERIODS, type Choices, type FilterName } from './filter';

const Grid = styled.div`
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr));
  gap: ${({ theme }) => theme.spaces[3]};

  @media (min-width: 768px) {
    grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr));
  }
`;

// The design system takes an empty value for no choice at all.
const ANY = '-';

interface Props {
  choices: Choices;
  onChange(name: FilterName, value?: string): void;
}

export function Filters({ choices, onChange }: Props): ReactElement {
  const t = useText();
  const countries = useCountries();
  const { data: locales = [] } = useRead('GET /locales');

  const framed = (name: FilterName, input: ReactElement): ReactElement => (
    <Field.Root minWidth={0}>
      <Field.Label>{t(`find.${name}`)}</Field.Label>
      {input}
    </Field.Root>
  );
  const text = (name: FilterName): ReactElement =>
    framed(
      name,
      <TextInput
        autoComplete="off"
        defaultValue={choices[name]}
        onChange={({ target }) => onChange(name, target.value.trim())}
      />
    );
  const select = (name: FilterName, options: string[][], none = t('find.any')): ReactElement =>
    framed(
      name,
      <SingleSelect
        value={choices[name] ?? ANY}
        onChange={(value) => onChange(name, value === ANY ? undefined : String(value))}
      >
        {[[ANY, none], ...options].map(([value, label]) => (
          <SingleSelectOption key={value} value={value}>
            {label}
          </SingleSelectOption>
        ))}
      </SingleSelect>
    );

  return (
    <Grid role="search">
      {text('title')}
      {select(
        'group',
        GROUPS.map((group) => [group, t(`group.${group}`)])
      )}
      {select(
        'country',
        countries.all.map(({ code, name }) => [code, name])
      )}
      {select(
        'platform',
        PLATFORMS.map((name) => [name, t(`platform.${name}`)])
      )}
      {(choices.country ?? choices.platform) &&
        select('hidden', [['true', t('find.isHidden')]], t('find.isShown'))}
      {select(
        'expires',
        (Object.keys(PERIODS) as (keyof typeof PERIODS)[]).map((name) => [name, t(`find.${name}`)])
      )}
      {text('tag')}
      {select(
        'origin',
        ORIGINS.map((name) => [name, t(`find.${name}`)])
      )}
      {locales.length > 1 &&
        select(
          'locale',
          locales.map(({ code, name }) => [code, name])
        )}
    </Grid>
  );
}
