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
  const matches = countries.search(query);

  function add(entries: string[]): void {
    onAdd(entries.flatMap((entry) => countries.named(entry)?.code ?? []));
    setUnknown(entries.filter((entry) => !countries.named(entry)));
    setQuery('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    if (event.key === 'ArrowDown') focusRow(list.current, 0);
    else if (query.trim() && matches.length) add([matches[0].code]);
    else if (entriesOf(query, countries).length) add(entriesOf(query, countries));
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
          onChange={({ target }) => setQuery(target.value)}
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
        {!matches.length && <Note>{t('countries.noMatch')}</Note>}
      </div>
      <div ref={list}>
        <CountryList
          label={t.label('restriction')}
          all={countries.all}
          chosen={items}
          {...{ matches, disabled, onToggle }}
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
        {Object.entries(COUNTRY_PRESETS).map(([name, codes]) => (
          <FormButton
            key={name}
            startIcon={<Plus />}
            disabled={disabled}
            onClick={() => onAdd(codes)}
          >
            {t(`preset.${name as keyof typeof COUNTRY_PRESETS}`)}
          </FormButton>
        ))}
      </Flex>
      <Search {...{ countries, items, disabled, onAdd, onToggle }} />
      <Chips {...props} nameOf={countries.nameOf} shown={12} />
    </Stack>
  );
}
