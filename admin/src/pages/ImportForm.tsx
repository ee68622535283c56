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
import { useRef, type ReactElement } from 'react';

import type { Overview } from '../../../server/src/shared';
import { Stack, Text } from '../components/Stack';
import { useText } from '../text';

export interface ImportChoice {
  file?: File;
  url: string;
  locale: string;
  publish: boolean;
}

interface Props extends Pick<Overview, 'locales'> {
  choice: ImportChoice;
  onChange(change: Partial<ImportChoice>): void;
}

export function ImportForm({ locales, choice, onChange }: Props): ReactElement {
  const t = useText();
  const picker = useRef<HTMLInputElement>(null);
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
      <Field.Root hint={t('import.url.hint')}>
        <Field.Label>{t('import.url')}</Field.Label>
        <TextInput
          placeholder="https://"
          value={choice.url}
          onChange={({ target }) => onChange({ url: target.value, file: undefined })}
        />
        <Field.Hint />
      </Field.Root>
      {locales.length > 1 && (
        <Field.Root>
          <Field.Label>{t('common.locale')}</Field.Label>
          <SingleSelect
            value={choice.locale}
            onChange={(locale) => onChange({ locale: String(locale) })}
          >
            {locales.map(({ code, name }) => (
              <SingleSelectOption key={code} value={code}>
                {name}
              </SingleSelectOption>
            ))}
          </SingleSelect>
        </Field.Root>
      )}
      <Checkbox
        checked={choice.publish}
        onCheckedChange={(isOn) => onChange({ publish: isOn === true })}
      >
        {t('import.publish')}
      </Checkbox>
    </Stack>
  );
}
