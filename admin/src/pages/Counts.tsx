import { Box, Typography } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { useIntl } from 'react-intl';
import { styled } from 'styled-components';

import { GROUPS, type Group } from '../../../server/src/shared';
import { Text } from '../components/Stack';
import { explain } from '../components/State';
import { videoPath } from '../strapi/paths';
import { useText } from '../text';
import { RemoteTable, TitleLink } from './PagedTable';
import { Section } from './Section';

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

export function GroupList({ group }: { group: Group }): ReactElement {
  const t = useText();
  return (
    <Section title={t(group === 'leftOut' ? 'group.leftOut.why' : `group.${group}`)}>
      <RemoteTable
        key={group}
        route="GET /group"
        input={{ group }}
        whenEmpty={<Text>{t('common.none')}</Text>}
        columns={[
          [t('common.video'), (video) => <TitleLink to={videoPath(video)} title={video.title} />],
          [t('common.locale'), ({ locale }) => locale],
          [
            t('group.state'),
            ({ listing, draftProblems }) =>
              [explain(t, listing), ...draftProblems.map(t.labelled)].join(' '),
          ],
        ]}
      />
    </Section>
  );
}
