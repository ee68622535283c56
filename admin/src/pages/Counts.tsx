import { Box, Typography } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { useIntl } from 'react-intl';
import { Link } from 'react-router-dom';
import { styled } from 'styled-components';

import { GROUPS, type Group } from '../../../server/src/shared';
import { useText } from '../text';

const Tiles = styled.div`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
  gap: ${({ theme }) => theme.spaces[4]};
`;

export function Counts({ counts }: { counts: Partial<Record<Group, number>> }): ReactElement {
  const t = useText();
  const { formatNumber } = useIntl();
  return (
    <Tiles>
      {GROUPS.map((group) => {
        const count = counts[group];
        return (
          <Box
            key={group}
            tag={Link}
            to={`?tab=videos&group=${group}`}
            style={{ textDecoration: 'none' }}
            padding={4}
            background="neutral0"

            shadow="tableShadow"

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
