import { Field, Flex, TextInput } from '@strapi/design-system';
import { Plus } from '@strapi/icons';
import { useCallback, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';

import { COUNTRY_PRESETS, splitList, type Countries } from '../../../../server/src/shared';
import { Chips } from '../../components/Chips';
import { FormButton } from '../../components/FormButton';
import { Note, Stack } from '../../components/Stack';
import { useText } from '../../text';
import { CountryList, focusRow } from './CountryList';
import { useCountries } from './useCountries';

export interface PickerProps {
  items: string[];
  disabled: boolean;
  onChange(items: string[]): void;
}

const PRESETS = Object.keys(COUNTRY_PRESETS) as (keyof typeof COUNTRY_PRESETS)[];

/** The entries of a list such as "CA, MX" or "ca mx"; none when the text is not a list. */
function entriesOf(text: string, countries: Countries): string[] {
  const entries = splitList(text, /[,;|\n\t]/).flatMap((entry) =>
    countries.named(entry) || !/^[a-z]{2,3}(?: +[a-z]{2,3})+$/i.test(entry)
      ? entry
      : splitList(entry, ' ')
  );
  return entries.length > 1 ? entries : [];
}

interface SearchProps extends Omit<PickerProps, 'onChange'> {
  countries: Countries;
  onAdd(codes: string[]): void;
  onToggle(code: string): void;
}

function Search({ countries, items, disabled, onAdd, onToggle }: SearchProps): ReactElement {
  const t = useText();
  const [query, setQuery] = useState('');
  const [unknown, setUnknown] = useState<string[]>([]);
  const list = useRef<HTMLDivElement>(null);
  const [isUnclear, setUnclear] = useState(false);
  const matches = countries.search(query);

  /** A country, or a region, by its exact name. */
  function codesOf(name: string): string[] | undefined {
    const country = countries.named(name);
    const region = PRESETS.find(
      (preset) => t(`preset.${preset}`).toLowerCase() === name.trim().toLowerCase()
    );
    return country ? [country.code] : region && COUNTRY_PRESETS[region];
  }

  function add(entries: string[]): void {
    onAdd(entries.flatMap((entry) => codesOf(entry) ?? []));
    setUnknown(entries.filter((entry) => !codesOf(entry)));
    setQuery('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    if (event.key === 'ArrowDown') focusRow(list.current, 0);
    else if (codesOf(query)) add([query]);
    // Two letters are a code, and not the start of a name.
    else if (matches.length === 1 && query.trim().length > 2) add([matches[0].code]);
    else if (entriesOf(query, countries).length) add(entriesOf(query, countries));
    else setUnclear(Boolean(query.trim()));
  }

  return (
    <>
      <Field.Root>
        <TextInput
          type="text"
          autoComplete="off"
          aria-label={t('countries.search')}
          placeholder={t('countries.placeholder')}
          value={query}
          disabled={disabled}
          onChange={({ target }) => {
            setQuery(target.value);
            setUnclear(false);
          }}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const entries = entriesOf(event.clipboardData.getData('text'), countries);
            if (!entries.length) return;
            event.preventDefault();
            add(entries);
          }}
        />
      </Field.Root>
      <div role="status">
        {unknown.length > 0 && (
          <Note textColor="neutral800">
            {t('countries.unknown', { codes: unknown.join(', ') })}
          </Note>
        )}
        {isUnclear && matches.length > 0 && (
          <Note textColor="neutral800">{t('countries.unclear')}</Note>
        )}
        {!matches.length && !codesOf(query) && <Note>{t('countries.noMatch')}</Note>}
      </div>
      <div ref={list}>
        <CountryList
          label={t.label('restriction')}
          chosen={items}
          {...{ query, matches, disabled, onToggle }}
        />
      </div>
    </>
  );
}

export function CountryPicker(props: PickerProps): ReactElement {
  const { items, disabled, onChange } = props;
  const t = useText();
  const countries = useCountries();
  const onAdd = (codes: string[]): void => onChange([...new Set([...items, ...codes])]);
  // Through a ref, so that ticking one row does not render the other 248.
  const latest = useRef(props);
  latest.current = props;
  const onToggle = useCallback((code: string) => {
    const { items: chosen, onChange: set } = latest.current;
    set(chosen.includes(code) ? chosen.filter((other) => other !== code) : [...chosen, code]);
  }, []);

  return (
    <Stack>
      <Flex wrap="wrap" gap={1} role="group" aria-label={t('countries.presets')}>
        {PRESETS.map((name) => (
          <FormButton
            key={name}
            startIcon={<Plus />}
            disabled={disabled}
            onClick={() => onAdd(COUNTRY_PRESETS[name])}
          >
            {t(`preset.${name}`)}
          </FormButton>
        ))}
      </Flex>
      <Search {...{ countries, items, disabled, onAdd, onToggle }} />
      <Chips {...props} nameOf={countries.nameOf} shown={12} />
    </Stack>
  );
}
