import { Box, TextInput } from '@strapi/design-system';
import { useState, type ReactElement } from 'react';

import { cleanTags, LIMITS } from '../../../server/src/shared';
import { Chips } from '../components/Chips';
import { Stack } from '../components/Stack';
import type { ControlProps } from './frame';

const SEPARATOR = /[,\n\t]/;

export function TagsControl(props: ControlProps): ReactElement {
  const { value, placeholder, disabled, onChange } = props;
  const [typed, setTyped] = useState('');
  const tags = Array.isArray(value) ? cleanTags(value.map(String)) : [];
  const setTags = (next: string[]): void => onChange(next.length ? next : null);

  function add(text: string): void {
    setTyped('');
    if (text.trim()) setTags(cleanTags([...tags, ...text.split(SEPARATOR)]));
  }

  return (
    <Stack>
      <TextInput
        type="text"
        autoComplete="off"
        value={typed}
        placeholder={placeholder}
        disabled={disabled}
        onChange={({ target }) => (SEPARATOR.test(target.value) ? add : setTyped)(target.value)}
        onBlur={() => add(typed)}
        onPaste={(event) => {
          // An input would turn the line breaks of a pasted column into spaces.
          const pasted = event.clipboardData.getData('text');
          if (!SEPARATOR.test(pasted)) return;
          event.preventDefault();
          add(typed + pasted);
        }}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
          event.preventDefault();
          add(typed);
        }}
      />
      {/* Room for the first chip, or leaving the input would move what is being clicked. */}
      {typed && !tags.length && <Box height="3.2rem" />}
      <Chips items={tags} shown={2 * LIMITS.tags} disabled={disabled} onChange={setTags} />
    </Stack>
  );
}
