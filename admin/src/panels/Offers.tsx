import { Checkbox, Flex } from '@strapi/design-system';
import { useForm } from '@strapi/strapi/admin';
import { useState, type ReactElement } from 'react';
import {
  FIELDS,
  isUnset,
  shorten,
  toClock,
  toTime,
  type Field,
  type Unchecked,
} from '../../../server/src/shared';
import { FormButton } from '../components/FormButton';
import { Note, Stack, Text } from '../components/Stack';
import { useText, type Translate } from '../text';

interface Props {
  /** What a link gives for the fields in which the editor has typed something else. */
  offers: Unchecked;
  onClose(accepted: Field[]): void;
}

function readable(t: Translate, field: Field, value: unknown): string {
  const { input } = FIELDS[field];
  if (isUnset(value)) return t('report.empty');
  if (input === 'date' && toTime(value)) return t.date(toTime(value));
  return input === 'duration' && typeof value === 'number'
    ? toClock(value)
    : shorten(String(value), 120);
}

/** In the panel and not in a dialog, which would take the focus from an editor who is typing. */
export function Offers({ offers, onClose }: Props): ReactElement {
  const t = useText();
  const fields = Object.keys(offers) as Field[];
  const values = useForm('Offers', (form) => form.values as Unchecked);
  // Another date could put a scheduled video live, or hold one back.
  const [ticked, setTicked] = useState(fields.filter((field) => FIELDS[field].input !== 'date'));
  return (
    <Stack
      role="group"
      aria-label={t('link.conflict.title')}
      gap={3}
      padding={3}
      background="neutral100"
      hasRadius
    >
      <Text fontWeight="bold">{t('link.conflict.title')}</Text>
      {fields.map((field) => (
        <Stack key={field} gap={1}>
          <Checkbox
            checked={ticked.includes(field)}
            onCheckedChange={(isOn) =>
              setTicked(isOn ? [...ticked, field] : ticked.filter((other) => other !== field))
            }
          >
            {t.label(field)}
          </Checkbox>
          <Note textColor="neutral700">
            {t('link.conflict.mine', { value: readable(t, field, values[field]) })}
          </Note>
          <Note textColor="neutral800">
            {t('link.conflict.theirs', { value: readable(t, field, offers[field]) })}
          </Note>
        </Stack>
      ))}
      <Flex gap={2} wrap="wrap">
        <FormButton variant="default" disabled={!ticked.length} onClick={() => onClose(ticked)}>
          {t('link.conflict.replace')}
        </FormButton>
        <FormButton onClick={() => onClose([])}>{t('link.conflict.keep')}</FormButton>
      </Flex>
    </Stack>
  );
}
