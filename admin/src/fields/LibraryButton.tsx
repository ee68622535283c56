import { Field } from '@strapi/design-system';
import { Images } from '@strapi/icons';
import { useState, type ReactElement } from 'react';
import {
  afterFilling,
  factsOf,
  isPath,
  isTyped,
  withoutSignature,
} from '../../../server/src/shared';
import type {
  Asset,
  AssetField,
  Field as VideoField,
  Filled,
  Unchecked,
} from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { useLibraryDialog, useOwnUpload } from '../strapi/media-library';
import { backendUrl } from '../strapi/paths';
import { useRead, useSend } from '../strapi/requests';
import { useText } from '../text';
import { measureFile } from './media-library';
import { useFill } from './useFill';

interface PickerProps {
  kind: 'video' | 'image';
  onClose(): void;
  onSelectAssets(assets: Asset[]): void;
}

function Picker({ kind, ...handlers }: PickerProps): ReactElement {
  const Library = useLibraryDialog();
  const upload = useOwnUpload(kind);
  return (
    // A Field of its own, or the dialog's inputs would take this input's id and error.
    <Field.Root position="absolute">
      <Library
        key={upload?.id}
        allowedTypes={[`${kind}s`]}
        multiple={false}
        initiallySelectedAssets={upload ? [upload] : []}
        {...handlers}
      />
    </Field.Root>
  );
}

const untyped = (form: Filled, facts: Unchecked): Unchecked =>
  Object.fromEntries(Object.entries(facts).filter(([name]) => !isTyped(form, name as VideoField)));

interface Props {
  field: AssetField;
  label: string;
  disabled: boolean;
}

export function LibraryButton({ field, label, disabled }: Props): ReactElement {
  const t = useText();
  const { data: bases, refetch: readBases } = useRead('GET /bases');
  const [adoptMediaUrl] = useSend('POST /media-url');
  const fill = useFill();
  const [isOpen, setOpen] = useState(false);

  async function onSelect([asset]: Asset[]): Promise<void> {
    setOpen(false);
    if (!asset) return;
    if (isPath(asset.url) && !bases?.mediaUrl) {
      await adoptMediaUrl({ url: backendUrl() }).then(readBases);
    }
    // A path survives a change of host, and a private bucket's signature would expire.
    const url = withoutSignature(asset.url);
    fill((form) =>
      afterFilling(form, field, { ...untyped(form, factsOf(field, asset)), [field]: url })
    );
    if (field !== 'contentLoc') return;
    const measured = await measureFile(asset);
    // Measuring can take a while, and what the editor did meanwhile comes first.
    fill((form) =>
      form[field] === url ? afterFilling(form, field, untyped(form, measured)) : form
    );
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
        <Picker
          kind={field === 'contentLoc' ? 'video' : 'image'}
          onClose={() => setOpen(false)}
          onSelectAssets={onSelect}
        />
      )}
    </>
  );
}
