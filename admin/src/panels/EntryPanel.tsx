import { Flex } from '@strapi/design-system';
import type { ReactElement } from 'react';

import type { EntryVideos, ListedVideo } from '../../../server/src/shared';
import { Findings } from '../components/Findings';
import { ErrorNote, Note, Stack, Text } from '../components/Stack';
import { explain, explainUnmade, StateBadge } from '../components/State';
import { TitleLink } from '../components/TitleLink';
import { videoPath } from '../strapi/paths';
import { useMayOnVideos } from '../strapi/requests';
import { useText } from '../text';

function Video(video: ListedVideo): ReactElement {
  const t = useText();
  const { title, listing, notes } = video;
  const Why = listing.state === 'leftOut' ? ErrorNote : Note;
  return (
    <Stack gap={1}>
      <Flex gap={2} justifyContent="space-between" alignItems="flex-start">
        {useMayOnVideos('read') ? (
          <TitleLink to={videoPath(video)} title={title} />
        ) : (
          <Text>{title}</Text>
        )}
        <StateBadge listing={listing} />
      </Flex>
      {listing.state !== 'listed' && <Why>{explain(t, listing)}</Why>}
      {notes.map((note) => (
        <Note key={note.field + note.code}>{t.problem(note)}</Note>
      ))}
      <Findings {...video} />
    </Stack>
  );
}

export default function EntryPanel({
  videos,
  unmade,
  status = 'draft',
}: EntryVideos & { status?: string }): ReactElement {
  const t = useText();
  const isEmpty = !videos.length && !unmade.length;
  return (
    <Stack gap={3} role="status" data-video-panel="entry">
      {unmade.map((problem, at) => (
        <Stack key={at} gap={1}>
          <Text>{problem.title}</Text>
          <ErrorNote>{explainUnmade(t, problem)}</ErrorNote>
        </Stack>
      ))}
      {videos.map((video) => (
        <Video key={video.documentId} {...video} />
      ))}
      {isEmpty && <Note>{t(status === 'draft' ? 'entry.draft' : 'entry.none')}</Note>}
      {status === 'modified' && <Note>{t('entry.modified')}</Note>}
    </Stack>
  );
}
