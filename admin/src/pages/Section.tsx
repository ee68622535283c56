import { Flex, Typography } from '@strapi/design-system';
import type { ReactElement, ReactNode } from 'react';

import { Stack, Text } from '../components/Stack';

interface Props {
  children?: ReactNode;
  title: string;
  about?: string;
  action?: ReactNode;
}

export const Section = ({ title, about, action, children }: Props): ReactElement => (
  <Stack
    role="region"
    aria-label={title}
    gap={4}
    padding={6}
    background="neutral0"
    shadow="tableShadow"
    hasRadius
  >
    <Flex justifyContent="space-between" alignItems="flex-start" gap={4}>
      <Stack gap={1}>
        <Typography tag="h2" variant="delta">
          {title}
        </Typography>
        {about && <Text textColor="neutral700">{about}</Text>}
      </Stack>
      <Flex shrink={0}>{action}</Flex>
    </Flex>
    {children}
  </Stack>
);
