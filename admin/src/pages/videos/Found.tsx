import type { ReactElement } from 'react';
import type { ListedVideo, VideoFilter } from '../../../../server/src/shared';
import { FindingsInBrief } from '../../components/Findings';
import { Stack, Text } from '../../components/Stack';
import { explain } from '../../components/State';
import { TitleLink } from '../../components/TitleLink';
import { Rights } from '../../fields/Rights';
import { sourcePath, videoPath } from '../../strapi/paths';
import { useText } from '../../text';
import { RemoteTable } from '../PagedTable';

function StateOf({ listing, draftProblems, findings, source, locale }: ListedVideo): ReactElement {
  const t = useText();
  return (
    <Stack gap={1} minWidth="18rem">
      <Text>{[explain(t, listing), ...draftProblems.map(t.labelled)].join(' ')}</Text>
      <FindingsInBrief findings={findings} />
      {source && (
        <TitleLink to={sourcePath({ ...source, locale })} title={t('panel.source.open')} />
      )}
    </Stack>
  );
}

export function Found({ filter }: { filter: VideoFilter }): ReactElement {
  const t = useText();
  return (
    <RemoteTable
      key={JSON.stringify(filter)}
      route="GET /videos"
      input={filter}
      columns={[
        [
          t('common.video'),
          (video) => (
            <Stack minWidth="14rem">
              <TitleLink to={videoPath(video)} title={video.title} />
            </Stack>
          ),
        ],
        [t('common.locale'), ({ locale }) => locale],
        [t('group.state'), (video) => <StateOf {...video} />],
        [t('rights.column'), (video) => <Rights {...video} />],
      ]}
    />
  );
}
