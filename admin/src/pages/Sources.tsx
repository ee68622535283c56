import type { ReactElement } from 'react';

import { Text } from '../components/Stack';
import { explainUnmade } from '../components/State';
import { TitleLink } from '../components/TitleLink';
import { sourcePath } from '../strapi/paths';
import { useText } from '../text';
import { JobSection, useJob } from './job';
import { RemoteTable } from './PagedTable';

/** What entries hold that could not be made a video. */
export function Unmade(): ReactElement {
  const t = useText();
  return (
    <RemoteTable
      route="GET /findings/sync"
      columns={[
        [t('sync.entry'), (entry) => <TitleLink to={sourcePath(entry)} title={entry.title} />],
        [t('common.locale'), ({ locale }) => locale],
        [t('common.problem'), (problem) => explainUnmade(t, problem)],
      ]}
    />
  );
}

export function Sources(): ReactElement {
  const t = useText();
  const sync = useJob('sync');
  return (
    <JobSection kind="sync" handle={sync}>
      {sync.job?.result && <Text role="status">{t('sync.result', { ...sync.job.result })}</Text>}
    </JobSection>
  );
}
