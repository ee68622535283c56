import type { ReactElement } from 'react';

import { Text } from '../components/Stack';
import { sourcePath } from '../strapi/paths';
import { useText } from '../text';
import { JobSection, useJob } from './job';
import { RemoteTable, TitleLink } from './PagedTable';

export function Sources(): ReactElement {
  const t = useText();
  const sync = useJob('sync');
  return (
    <JobSection kind="sync" handle={sync}>
      {sync.job?.result && <Text role="status">{t('sync.result', { ...sync.job.result })}</Text>}
      <RemoteTable
        route="GET /findings/sync"
        columns={[
          [t('sync.entry'), (entry) => <TitleLink to={sourcePath(entry)} title={entry.title} />],
          [t('common.locale'), ({ locale }) => locale],
          [
            t('common.problem'),
            ({ error, problems }) =>
              error ? t('sync.threw', { error }) : problems.map(t.labelled).join(' '),
          ],
        ]}
      />
    </JobSection>
  );
}
