import {
  Button,
  Checkbox,
  Field,
  Flex,
  SingleSelect,
  SingleSelectOption,
  TextInput,
} from '@strapi/design-system';
import { Upload } from '@strapi/icons';
import { useRef, useState, type ReactElement } from 'react';

import type { ImportOverview } from '../../../../server/src/shared';
import { Note, Stack, Text } from '../../components/Stack';
import { useText } from '../../text';

export interface ImportChoice {
  file?: File;
  url: string;
  name: string;
  page: string;
  locale: string;
  publish: boolean;
  missing: 'keep' | 'unpublish';
  skipDeadFiles: boolean;
}

interface Props extends Pick<ImportOverview, 'locales'> {
  choice: ImportChoice;
  onChange(change: Partial<ImportChoice>): void;
}

export function ImportForm({ locales, choice, onChange }: Props): ReactElement {
  const t = useText();
  const picker = useRef<HTMLInputElement>(null);
  const [showsMore, setShowsMore] = useState(false);
  const mayPublish = locales.find(({ code }) => code === choice.locale)?.mayPublish;

  const text = (
    name: 'url' | 'name' | 'page',
    placeholder: string,
    more?: Partial<ImportChoice>
  ): ReactElement => (
    <Field.Root hint={t(`import.${name}.hint`)}>
      <Field.Label>{t(`import.${name}`)}</Field.Label>
      <TextInput
        placeholder={placeholder}
        value={choice[name]}
        onChange={({ target }) => onChange({ [name]: target.value, ...more })}
      />
      <Field.Hint />
    </Field.Root>
  );

  return (
    <Stack gap={4} maxWidth="64rem">
      <Flex gap={3}>
        <Button variant="secondary" startIcon={<Upload />} onClick={() => picker.current?.click()}>
          {t('import.choose')}
        </Button>
        <Text>{choice.file?.name}</Text>
        <input
          ref={picker}
          type="file"
          hidden
          aria-label={t('import.file')}
          onChange={({ target }) => {
            onChange({ file: target.files?.[0], url: '' });
            // So that the same file can be chosen again once it is mended.
            target.value = '';
          }}
        />
      </Flex>
      {text('url', 'https://', { file: undefined })}
      {text('name', choice.file?.name ?? choice.url)}
      {locales.length > 1 && (
        <Field.Root hint={t('import.locale.hint')}>
          <Field.Label>{t('common.locale')}</Field.Label>
          <SingleSelect
            value={choice.locale}
            onChange={(locale) =>
              onChange({ locale: String(locale), publish: false, missing: 'keep' })
            }
          >
            {locales.map(({ code, name }) => (
              <SingleSelectOption key={code} value={code}>
                {name}
              </SingleSelectOption>
            ))}
          </SingleSelect>
          <Field.Hint />
        </Field.Root>
      )}
      {mayPublish ? (
        <Stack>
          <Checkbox
            checked={choice.publish}
            onCheckedChange={(isOn) => onChange({ publish: isOn === true })}
          >
            {t('import.publish')}
          </Checkbox>
          <Checkbox
            checked={choice.missing === 'unpublish'}
            onCheckedChange={(isOn) => onChange({ missing: isOn ? 'unpublish' : 'keep' })}
          >
            {t('import.missing')}
          </Checkbox>
        </Stack>
      ) : (
        <Note>{t('import.draftsOnly')}</Note>
      )}
      <Flex>
        <Button
          variant="tertiary"
          aria-expanded={showsMore}
          onClick={() => setShowsMore(!showsMore)}
        >
          {t('import.more')}
        </Button>
      </Flex>
      {(showsMore || choice.page) && text('page', '/watch/:id')}
      {(showsMore || choice.skipDeadFiles) && (
        <Checkbox
          checked={choice.skipDeadFiles}
          onCheckedChange={(isOn) => onChange({ skipDeadFiles: isOn === true })}
        >
          {t('import.skipDeadFiles')}
        </Checkbox>
      )}
    </Stack>
  );
}
