import { Button } from '@strapi/design-system';
import type { ReactElement } from 'react';

import { Findings } from '../components/Findings';
import { Text } from '../components/Stack';
import { videoPath } from '../strapi/paths';
import { useText } from '../text';
import { JobProgress, useJob } from './job';
import { RemoteTable, TitleLink } from './PagedTable';
import { Section } from './Section';

export function CheckTab(): ReactElement {
  const t = useText();
  const checking = useJob('check');
  const { job } = checking;
  return (
    <Section
      title={t('check.title')}
      about={t('check.about')}
      action={
        <Button disabled={checking.isBusy} onClick={() => checking.start()}>
          {t('check.start')}
        </Button>
      }
    >
      <JobProgress {...checking} />
      {job?.result && (
        <>
          <Text role="status">{t('check.result', { ...job.result })}</Text>
          <RemoteTable
            key={job.id}
            route="GET /findings/check"
            isPolling={checking.isBusy}
            columns={[
              [
                t('common.video'),
                (video) => <TitleLink to={videoPath(video)} title={video.title} />,
              ],
              [t('common.problem'), ({ findings }) => <Findings findings={findings} />],
            ]}
          />
        </>
      )}
    </Section>
  );
}
