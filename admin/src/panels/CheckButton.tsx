import { useState, type ReactElement } from 'react';

import { linksOf, type CheckFinding, type Video } from '../../../server/src/shared';
import { Findings } from '../components/Findings';
import { FormButton } from '../components/FormButton';
import { Note, Stack } from '../components/Stack';
import { useSend } from '../strapi/requests';
import { useText } from '../text';

export function CheckButton({ video }: { video: Partial<Video> }): ReactElement {
  const t = useText();
  const [send, isChecking] = useSend('POST /check');
  const [last, setLast] = useState<{ of: string; findings?: CheckFinding[] }>();
  const fetched = linksOf(video).filter(({ role }) => role);
  const values = Object.fromEntries(fetched.map(({ field }) => [field, video[field]]));
  const urls = JSON.stringify(values);
  // A result speaks only for the URLs that were checked.
  const findings = last?.of === urls && !isChecking ? last.findings : undefined;

  return (
    <Stack>
      <FormButton
        fullWidth
        loading={isChecking}
        disabled={!fetched.length}
        onClick={async () => setLast({ of: urls, findings: await send({ values }) })}
      >
        {t('check.one')}
      </FormButton>
      <div role="status">
        {findings?.length === 0 && <Note textColor="success700">{t('check.passed')}</Note>}
        {findings && <Findings findings={findings} />}
      </div>
    </Stack>
  );
}
