import { useMemo } from 'react';
import { useIntl, type MessageDescriptor } from 'react-intl';

import { FIELDS, PLUGIN_ID, VIDEO_UID } from '../../server/src/shared/video/fields';
import { MESSAGES, type Problem } from '../../server/src/shared/video/messages';
import type { Field } from '../../server/src/shared/video/types';
import en from './translations/en.json';

export type TextKey = keyof typeof en;

export const message = (
  key: TextKey
): Required<Pick<MessageDescriptor, 'id'>> & { defaultMessage: string } => ({
  id: `${PLUGIN_ID}.${key}`,
  defaultMessage: en[key],
});

export interface Translate {
  (key: TextKey, values?: Record<string, string | number | boolean | undefined>): string;
  label(field: Field): string;
  hint(field: Field): string;
  problem(problem: Problem): string;
  /** The same, after the field's label. */
  labelled(problem: Problem): string;
  date(time: number): string;
}

export function useText(): Translate {
  const { formatMessage, formatDate } = useIntl();
  return useMemo(() => {
    const t: Translate = (key, values) => formatMessage(message(key), values);
    // The Content Manager's own key, so one translation serves both.
    t.label = (field) =>
      formatMessage({
        id: `content-manager.content-types.${VIDEO_UID}.${field}`,
        defaultMessage: FIELDS[field].label,
      });
    t.hint = (field) =>
      formatMessage({ id: `${PLUGIN_ID}.hint.${field}`, defaultMessage: FIELDS[field].hint });
    t.problem = ({ code, values }) =>
      formatMessage({ id: `${PLUGIN_ID}.rule.${code}`, defaultMessage: MESSAGES[code] }, values);
    t.labelled = (problem) =>
      t('common.labelled', { label: t.label(problem.field), message: t.problem(problem) });
    t.date = (time) => formatDate(time, { dateStyle: 'medium', timeStyle: 'short' });
    return t;
  }, [formatMessage, formatDate]);
}
