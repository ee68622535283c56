import { Box, Flex } from '@strapi/design-system';
import { useForm } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { FIELDS, readField, type Unchecked } from '../../../server/src/shared';
import { Note, Stack } from '../components/Stack';
import { useText } from '../text';
import type { ControlProps } from './frame';
import { LibraryButton } from './LibraryButton';
import { useBases } from './rules';
import { TextControl } from './TextControl';
import { usePick } from './usePick';
import { useTranslationsOfFile } from './useTranslations';

function PageOfTranslation(): ReactElement {
  const t = useText();
  const bases = useBases() ?? {};
  const page = useForm('PageOfTranslation', ({ values }) =>
    readField('loc', (values as Unchecked).loc, bases)
  );
  const twin = useTranslationsOfFile().translations.find(
    ({ versions }) => page && versions.some(({ loc }) => readField('loc', loc, bases) === page)
  );
  return (
    <div role="status">
      {twin && (
        <Note textColor="warning700" paddingTop={1}>
          {t.problem({ field: 'loc', code: 'pageOfTranslation', values: { locale: twin.locale } })}
        </Note>
      )}
    </div>
  );
}

export function UrlControl(props: ControlProps): ReactElement {
  const { field, label, disabled } = props;
  const pick = usePick();
  const { base, role } = (field && FIELDS[field].links) ?? {};
  return (
    <Stack gap={0}>
      <Flex gap={2}>
        <Box flex="1" minWidth={0}>
          <TextControl {...props} />
        </Box>
        {field && base === 'mediaUrl' && (
          <LibraryButton
            {...{ label, disabled }}
            kind={role === 'image' ? 'image' : 'video'}
            size="L"
            onPick={(url, asset) => pick(field, url, asset)}
          />
        )}
      </Flex>
      {field === 'loc' && <PageOfTranslation />}
    </Stack>
  );
}
