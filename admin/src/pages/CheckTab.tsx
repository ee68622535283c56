import type { ReactElement } from 'react';

import { Findings } from '../components/Findings';
import { Text } from '../components/Stack';
import { TitleLink } from '../components/TitleLink';
import { videoPath } from '../strapi/paths';
import { useText } from '../text';
import { JobSection, useJob } from './job';
import { RemoteTable } from './PagedTable';

export function CheckTab(): ReactElement {
  const t = useText();
  const checking = useJob('check');
  const { job } = checking;
  return (
    <JobSection kind="check" handle={checking}>
      {job?.result && <Text role="status">{t('check.result', { ...job.result })}</Text>}
      <RemoteTable
        key={job?.id}
        route="GET /findings/check"
        isPolling={checking.isBusy}
        columns={[
          [t('common.video'), (video) => <TitleLink to={videoPath(video)} title={video.title} />],
          [t('common.problem'), ({ findings }) => <Findings findings={findings} />],
        ]}
      />
    </JobSection>
  );
}
