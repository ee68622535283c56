import type { ReactElement } from 'react';

import type { CheckFinding } from '../../../server/src/shared';
import { useText, type Translate } from '../text';
import { Note, Stack } from './Stack';

const UNSURE: CheckFinding['code'][] = ['unchecked', 'notOnPage'];

const colourOf = (findings: CheckFinding[]): string =>
  findings.every(({ code }) => UNSURE.includes(code)) ? 'neutral800' : 'danger700';

const explain = (t: Translate, { field, code, reason, values }: CheckFinding): string =>
  t('common.labelled', {
    label: t.label(field),
    message: t(`check.${code}`, { ...values, reason: reason && t(`reason.${reason}`, values) }),
  });

export function Findings({ findings }: { findings: CheckFinding[] }): ReactElement | null {
  const t = useText();
  if (!findings.length) return null;
  return (
    <Stack>
      {findings.map((finding, index) => (
        <Stack key={index} gap={0}>
          <Note textColor={colourOf([finding])}>{explain(t, finding)}</Note>
          <Note>
            {finding.at
              ? t('check.foundAt', { url: finding.url, date: t.date(finding.at) })
              : finding.url}
          </Note>
        </Stack>
      ))}
    </Stack>
  );
}

/** For a list, which has no room for more than the fields at fault. */
export function FindingsInBrief({ findings }: { findings: CheckFinding[] }): ReactElement | null {
  const t = useText();
  if (!findings.length) return null;
  const fields = [...new Set(findings.map(({ field }) => t.label(field)))].join(', ');
  return (
    <Note
      textColor={colourOf(findings)}
      minWidth="15rem"
      title={findings.map((one) => explain(t, one)).join('\n')}
    >
      {t('check.inBrief', { fields })}
    </Note>
  );
}
