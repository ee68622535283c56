import { Button } from '@strapi/design-system';
import type { ReactElement } from 'react';

import { Text } from '../components/Stack';
import { sourcePath } from '../strapi/paths';
import { useMay } from '../strapi/requests';
import { useText } from '../text';
import { JobProgress, useJob } from './job';
import { RemoteTable, TitleLink } from './PagedTable';
import { Section } from './Section';

function Sync(): ReactElement {
  const t = useText();
  const sync = useJob('sync');
  return (
    <>
      <div>
        <Button variant="secondary" disabled={sync.isBusy} onClick={() => sync.start()}>
          {t('sync.start')}
        </Button>
      </div>
      <JobProgress {...sync} />
      {sync.job?.result && <Text role="status">{t('sync.result', { ...sync.job.result })}</Text>}
    </>
  );
}

export function Sources(): ReactElement {
  const t = useText();
  return (
    <Section title={t('sync.title')} about={t('sync.about')}>
      {useMay('regenerate') && <Sync />}
      <RemoteTable
        route="GET /findings/sync"
        columns={[
          [
            t('sync.entry'),
            (entry) => <TitleLink to={sourcePath(entry, entry.locale)} title={entry.title} />,
          ],
          [t('common.locale'), ({ locale }) => locale],
          [
            t('common.problem'),
            ({ error, problems }) =>
              error ? t('sync.threw', { error }) : problems.map(t.labelled).join(' '),
          ],
        ]}
      />
    </Section>
  );
}
