import { Field, TextInput } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { readLanguage, type Asset } from '../../../server/src/shared';
import { useText } from '../text';
import type { ControlProps } from './frame';
import { LibraryButton } from './LibraryButton';
import { Rows, rowsIn, type RowProps } from './Rows';

function TrackRow({ row, position, disabled, onChange }: RowProps): ReactElement {
  const t = useText();
  const input = (name: 'url' | 'language', placeholder: string): ReactElement => (
    <TextInput
      aria-label={t(`captions.${name}`, { position })}
      placeholder={placeholder}
      autoComplete="off"
      value={String(row[name] ?? '')}
      disabled={disabled}
      onChange={({ target }) => onChange({ ...row, [name]: target.value })}
    />
  );
  return (
    <>
      <Field.Root flex="1" minWidth={0}>
        {input('url', 'https://')}
      </Field.Root>
      <Field.Root width="9rem" shrink={0}>
        {input('language', 'en')}
      </Field.Root>
    </>
  );
}

/** Such as the `fr` of `bread.fr.vtt`. */
const languageIn = ({ name = '' }: Asset): string =>
  readLanguage(/\.([a-z]{2}(?:[-_]\w+)?)\.\w+$/i.exec(name)?.[1]) ?? '';

export function CaptionsControl(props: ControlProps): ReactElement {
  const { value, label, disabled, onChange } = props;
  const kept = rowsIn(value).filter(({ url }) => url);
  return (
    <Rows
      {...props}
      kind="captions"
      inputsOf={(row) => <TrackRow {...row} />}
      newRow={{ url: '', language: '' }}
    >
      <LibraryButton
        {...{ label, disabled }}
        kind="file"
        size="S"
        onPick={(url, asset) => onChange([...kept, { url, language: languageIn(asset) }])}
      />
    </Rows>
  );
}
