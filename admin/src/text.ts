import { useMemo } from 'react';
import { useIntl } from 'react-intl';

import { FIELDS, MESSAGES, PLUGIN_ID, VIDEO_UID } from '../../server/src/shared';
import type { Field, Problem } from '../../server/src/shared';
import { message, type TextKey } from './message';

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
    t.date = (time) =>
      formatDate(time, {
        year: 'numeric',
        month: 'short',
        day: 'numeric',
        hour: 'numeric',
        minute: '2-digit',
        timeZoneName: 'short',
      });
    return t;
  }, [formatMessage, formatDate]);
}
