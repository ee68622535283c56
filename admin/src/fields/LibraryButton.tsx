import { Field } from '@strapi/design-system';
import { Images } from '@strapi/icons';
import { useState, type ReactElement } from 'react';
import { isPath, withoutSignature, type Asset } from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { useLibraryDialog, useOwnUpload, type FileKind } from '../strapi/media-library';
import { backendUrl } from '../strapi/paths';
import { useRead, useSend } from '../strapi/requests';
import { useText } from '../text';

interface PickerProps {
  kind: FileKind;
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

interface Props extends Pick<PickerProps, 'kind'> {
  label: string;
  size: 'S' | 'L';
  disabled: boolean;
  /** Gets the URL to store. */
  onPick(url: string, asset: Asset): void;
}

export function LibraryButton({ kind, label, size, disabled, onPick }: Props): ReactElement {
  const t = useText();
  const { data: bases, refetch: readBases } = useRead('GET /bases');
  const [adoptMediaUrl] = useSend('POST /media-url');

  const [isOpen, setOpen] = useState(false);

  async function onSelect([asset]: Asset[]): Promise<void> {
    setOpen(false);
    if (!asset) return;
    if (isPath(asset.url) && !bases?.mediaUrl) {
      await adoptMediaUrl({ url: backendUrl() }).then(readBases);
    }
    // A path survives a change of host, and a private bucket's signature would expire.
    onPick(withoutSignature(asset.url), asset);
  }

  return (
    <>
      <FormButton
        size={size}
        startIcon={<Images />}
        aria-label={t('field.libraryFor', { label })}
        disabled={disabled}
        onClick={() => setOpen(true)}
      >
        {t('field.library')}
      </FormButton>
      {isOpen && <Picker kind={kind} onClose={() => setOpen(false)} onSelectAssets={onSelect} />}
    </>
  );
}
