import { useState, type ReactElement } from 'react';

import {
  linksOf,
  type CheckFinding,
  type Unchecked,
  type Video,
  type VideoRef,
} from '../../../server/src/shared';
import { Findings } from '../components/Findings';
import { FormButton } from '../components/FormButton';
import { Note, Stack } from '../components/Stack';
import { useMay, useRead, useSend } from '../strapi/requests';
import { useText } from '../text';

type Props = VideoRef & { values: Unchecked; video: Partial<Video> };

/** What earlier checks have found, and a button to check the form's URLs now. */
export function Checks({ values, video, ...ref }: Props): ReactElement {
  const t = useText();
  const mayCheck = useMay('check');
  const [send, isChecking] = useSend('POST /check');
  const { currentData: [stored] = [], refetch } = useRead(
    'POST /listings',
    Boolean(ref.documentId) && { videos: [ref] },
    { about: ref.documentId }
  );
  const [last, setLast] = useState<{ of: string; findings?: CheckFinding[] }>();
  const urls = linksOf(video).flatMap(({ url, role }) => (role ? url : []));
  // A result speaks only for the URLs that were checked.
  const fresh = last?.of === urls.join() && !isChecking ? last.findings : undefined;
  // The published version may have other URLs than the form.
  const earlier = stored?.findings.filter(({ url }) => !fresh || !urls.includes(url)) ?? [];
  const findings = [...(fresh ?? []), ...earlier];

  async function check(): Promise<void> {
    setLast({ of: urls.join(), findings: await send({ ...ref, values }) });
    if (stored) refetch();
  }

  return (
    <Stack>
      {mayCheck && (
        <FormButton fullWidth loading={isChecking} disabled={!urls.length} onClick={check}>
          {t('check.one')}
        </FormButton>
      )}
      <Stack role="status">
        {fresh?.length === 0 && <Note textColor="success700">{t('check.passed')}</Note>}
        <Findings findings={findings} />
      </Stack>
    </Stack>
  );
}
