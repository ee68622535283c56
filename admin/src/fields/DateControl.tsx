import { Box, Field, Flex, IconButton, TextInput } from '@strapi/design-system';
import { Calendar, Cross } from '@strapi/icons';
import { DateTime } from 'luxon';
import { useId, useRef, useState, type ReactElement } from 'react';
import { useIntl } from 'react-intl';
import { styled } from 'styled-components';
import { parseDate, quoted, toTime } from '../../../server/src/shared';
import { Note, Stack } from '../components/Stack';
import { useText } from '../text';
import type { ControlProps } from './frame';

// Only there to open the browser's calendar, under the button.
const Picker = styled.input`
  position: absolute;
  inset: 0;
  width: 100%;
  visibility: hidden;
`;

interface Typed {
  day: string;
  time: string;
}

function toTyped(value: unknown): Typed {
  const date = DateTime.fromJSDate(new Date(value ? toTime(value) : NaN)).setLocale('en');
  return date.isValid
    ? { day: date.toISODate(), time: date.toFormat('HH:mm') }
    : { day: String(value ?? ''), time: '' };
}

function toValue({ day, time }: Typed): string | null {
  const text = `${day} ${time}`.trim();
  if (!text) return null;
  const date = parseDate(text, 'local');
  // In quotes, so that the rules refuse it and do not read it in another way.
  return date instanceof Date ? date.toISOString() : quoted(text);
}

/** Every keystroke reaches the form, so no way of saving can miss what was typed. */
export function DateControl({ label, value, disabled, onChange }: ControlProps): ReactElement {
  const t = useText();
  const { formatDate } = useIntl();
  const [edited, setEdited] = useState<Typed & { value: unknown }>();
  const picker = useRef<HTMLInputElement>(null);
  const timeId = useId();
  const typed = edited?.value === (value ?? null) ? edited : toTyped(value);
  const time = value ? toTime(value) : NaN;

  function type(change: Partial<Typed>): void {
    const next = { ...typed, ...change };
    setEdited({ ...next, value: toValue(next) });
    onChange(toValue(next));
  }
  const zone = String(DateTime.local().zoneName);
  const meant = Number.isNaN(time)
    ? t('field.zone', { zone })
    : t('field.inZone', {
        zone,
        date: formatDate(time, { dateStyle: 'full', timeStyle: 'short' }),
      });

  return (
    <Stack gap={1}>
      <Flex gap={1}>
        <Box flex="3" minWidth={0}>
          <TextInput
            aria-label={t('field.dateOf', { label })}
            placeholder={t('field.datePattern')}
            autoComplete="off"
            value={typed.day}
            disabled={disabled}
            onChange={({ target }) => type({ day: target.value })}
          />
        </Box>
        <Field.Root id={timeId} flex="2" minWidth={0}>
          <TextInput
            aria-label={t('field.timeOf', { label })}
            placeholder="00:00"
            autoComplete="off"
            value={typed.time}
            disabled={disabled}
            onChange={({ target }) => type({ time: target.value })}
          />
        </Field.Root>
        <Box position="relative">
          <IconButton
            type="button"
            size="L"
            label={t('field.calendarOf', { label })}
            disabled={disabled}
            onClick={() => picker.current?.showPicker()}
          >
            <Calendar />
          </IconButton>
          <Picker
            ref={picker}
            type="date"
            aria-hidden
            value={Number.isNaN(time) ? '' : toTyped(value).day}
            onChange={({ target }) => type({ day: target.value })}
          />
        </Box>
      </Flex>
      <Flex gap={1} justifyContent="space-between" minHeight="2.4rem">
        <Note textColor="neutral800" aria-live="polite">
          {meant}
        </Note>
        {Boolean(value) && !disabled && (
          <IconButton
            type="button"
            size="XS"
            variant="ghost"
            label={t('field.clearOf', { label })}
            onClick={({ currentTarget }) => {
              currentTarget.closest('[data-video-field]')?.querySelector('input')?.focus();
              type({ day: '', time: '' });
            }}
          >
            <Cross />
          </IconButton>
        )}
      </Flex>
    </Stack>
  );
}
