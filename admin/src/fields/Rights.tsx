import type { ReactElement } from 'react';
import { toTime, type ListedVideo, type RightsField } from '../../../server/src/shared';
import { Note, Stack } from '../components/Stack';
import { useSentence } from './audience/Sentence';
import { useText } from '../text';

/** One right in words. */
export function Right({ field, value }: { field: RightsField; value: unknown }): string {
  const t = useText();
  const sentence = useSentence({ [field]: value });
  if (field !== 'expirationDate') return sentence;
  return value && toTime(value)
    ? t('rights.until', { date: t.date(toTime(value)) })
    : t('rights.noEnd');
}

/** A video's limits. One that has none shows nothing. */
export function Rights({ rights }: Pick<ListedVideo, 'rights'>): ReactElement {
  return (
    <Stack gap={0}>
      {Object.entries(rights)
        .filter(([, value]) => value)
        .map(([field, value]) => (
          <Note key={field} textColor="neutral800" minWidth="15rem">
            <Right field={field as RightsField} value={value} />
          </Note>
        ))}
    </Stack>
  );
}
