import { Box, Field, Flex } from '@strapi/design-system';
import { Images } from '@strapi/icons';
import { useForm } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';

import { isPath, type Asset, type Unchecked } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { useLibraryDialog } from '../strapi/media-library';
import { backendUrl } from '../strapi/paths';
import { useRead, useSend } from '../strapi/requests';
import { useText } from '../text';
import type { ControlProps } from './frame';
import { fieldsOfAsset, measureFile } from './media-library';
import { TextControl } from './TextControl';
import { useFill } from './useFill';

function LibraryButton({ field, label, disabled }: ControlProps): ReactElement {
  const t = useText();
  const { data: bases, refetch: readBases } = useRead('GET /bases');
  const [adoptMediaUrl] = useSend('POST /media-url');
  const fill = useFill();
  const getValues = useForm('LibraryButton', (form) => form.getValues as () => Unchecked);
  const [isOpen, setOpen] = useState(false);
  const Library = useLibraryDialog();
  const isFile = field === 'contentLoc';

  async function onSelect([asset]: Asset[]): Promise<void> {
    setOpen(false);
    if (!asset) return;
    if (isPath(asset.url) && !bases?.mediaUrl) {
      await adoptMediaUrl({ url: backendUrl() }).then(readBases);
    }
    const fields = fieldsOfAsset(isFile ? 'contentLoc' : 'thumbnailLoc', asset);
    fill(fields);
    if (!isFile) return;
    const before: Unchecked = { ...getValues(), ...fields };
    const measured = Object.entries(await measureFile(asset));
    // Measuring can take a while, and what the editor did meanwhile comes first.
    const isAsBefore = (name: keyof Unchecked): boolean => getValues()[name] === before[name];
    if (isAsBefore('contentLoc')) {
      fill(Object.fromEntries(measured.filter(([name]) => isAsBefore(name as keyof Unchecked))));
    }
  }

  return (
    <>
      <FormButton
        size="L"
        startIcon={<Images />}
        aria-label={t('field.libraryFor', { label })}
        disabled={disabled}
        onClick={() => setOpen(true)}
      >
        {t('field.library')}
      </FormButton>
      {isOpen && (
        // A Field of its own, or the dialog's inputs would take this input's id and error.
        <Field.Root position="absolute">
          <Library
            allowedTypes={[isFile ? 'videos' : 'images']}
            multiple={false}
            onClose={() => setOpen(false)}
            onSelectAssets={onSelect}
          />
        </Field.Root>
      )}
    </>
  );
}

export const UrlControl = (props: ControlProps): ReactElement => (
  <Flex gap={2}>
    <Box flex="1" minWidth={0}>
      <TextControl {...props} />
    </Box>
    {(props.field === 'contentLoc' || props.field === 'thumbnailLoc') && (
      <LibraryButton {...props} />
    )}
  </Flex>
);
