import type { ReactElement } from 'react';

import type { CheckFinding } from '../../../server/src/shared';
import { useText } from '../text';
import { Stack, Text } from './Stack';

export function Findings({ findings }: { findings: CheckFinding[] }): ReactElement {
  const t = useText();
  return (
    <Stack gap={1}>
      {findings.map(({ field, url, code, reason, values }) => (
        <Text
          key={field + url + code}
          title={url}
          variant="pi"
          textColor={code === 'unchecked' ? 'neutral800' : 'danger700'}
        >
          {t('common.labelled', {
            label: t.label(field),
            message: t(`check.${code}`, {
              ...values,
              reason: reason && t(`reason.${reason}`, values),
            }),
          })}
        </Text>
      ))}
    </Stack>
  );
}
