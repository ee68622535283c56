import { Box, Typography } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { useIntl } from 'react-intl';
import { styled } from 'styled-components';

import { GROUPS, type Group, type ListedVideo } from '../../../server/src/shared';
import { Stack, Text } from '../components/Stack';
import { explain } from '../components/State';
import { TitleLink } from '../components/TitleLink';
import { sourcePath, videoPath } from '../strapi/paths';
import { useText } from '../text';
import { RemoteTable } from './PagedTable';
import { Section } from './Section';
import { Unmade } from './Sources';

const Tiles = styled.div`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
  gap: ${({ theme }) => theme.spaces[4]};
`;

interface Props {
  counts: Partial<Record<Group, number>>;
  open?: Group;
  onOpen(group?: Group): void;
}

export function Counts({ counts, open, onOpen }: Props): ReactElement {
  const t = useText();
  const { formatNumber } = useIntl();
  return (
    <Tiles>
      {GROUPS.map((group) => {
        const count = counts[group];
        return (
          <Box
            key={group}
            tag="button"
            type="button"
            aria-expanded={group === open}
            onClick={() => onOpen(group === open ? undefined : group)}
            padding={4}
            background="neutral0"
            borderColor={group === open ? 'primary600' : 'neutral0'}
            shadow="tableShadow"
            textAlign="start"
            cursor="pointer"
            hasRadius
          >
            <Typography
              display="block"
              variant="alpha"
              textColor={group === 'leftOut' && count ? 'danger600' : 'neutral800'}
            >
              {count === undefined ? '…' : formatNumber(count)}
            </Typography>{' '}
            <Typography variant="pi" textColor="neutral600">
              {t(`group.${group}`)}
            </Typography>
          </Box>
        );
      })}
    </Tiles>
  );
}

function StateOf({ listing, draftProblems, source, locale }: ListedVideo): ReactElement {
  const t = useText();
  return (
    <Stack gap={1}>
      <Text>{[explain(t, listing), ...draftProblems.map(t.labelled)].join(' ')}</Text>
      {source && (
        <TitleLink to={sourcePath({ ...source, locale })} title={t('panel.source.open')} />
      )}
    </Stack>
  );
}

export function GroupList({ group, unmade }: { group: Group; unmade: number }): ReactElement {
  const t = useText();
  const hasUnmade = group === 'leftOut' && unmade > 0;
  return (
    <Section title={t(group === 'leftOut' ? 'group.leftOut.why' : `group.${group}`)}>
      <RemoteTable
        key={group}
        route="GET /group"
        input={{ group }}
        whenEmpty={!hasUnmade && <Text>{t('common.none')}</Text>}
        columns={[
          [t('common.video'), (video) => <TitleLink to={videoPath(video)} title={video.title} />],
          [t('common.locale'), ({ locale }) => locale],
          [t('group.state'), (video) => <StateOf {...video} />],
        ]}
      />
      {hasUnmade && <Unmade />}
    </Section>
  );
}
