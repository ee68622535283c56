import { Typography } from '@strapi/design-system';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';

import type { Problem } from '../../../server/src/shared';
import { Stack, Text } from '../components/Stack';
import { jumpTo } from '../fields/frame';
import { isMissing } from '../fields/rules';
import { useText } from '../text';

const Jump = styled.button`
  width: 100%;
  padding: 0;
  border: none;
  background: none;
  text-align: start;
  overflow-wrap: anywhere;
  cursor: pointer;

  &:hover span {
    text-decoration: underline;
  }
`;

interface Props {
  title: string;
  colour: 'primary600' | 'danger600' | 'neutral800';
  problems: Problem[];
}

export function Problems({ title, colour, problems }: Props): ReactElement | null {
  const t = useText();
  const describe = (problem: Problem): string => {
    if (problem.code === 'noMedia') return t('panel.fileOrPlayer');
    return isMissing(problem) ? t.label(problem.field) : t.labelled(problem);
  };
  if (!problems.length) return null;
  return (
    <Stack gap={1} role="group" aria-label={title}>
      <Text variant="pi" fontWeight="bold">
        {title}
      </Text>
      {problems.map((problem) => (
        <Jump key={JSON.stringify(problem)} type="button" onClick={() => jumpTo(problem.field)}>
          <Typography variant="pi" textColor={colour}>
            {describe(problem)}
          </Typography>
        </Jump>
      ))}
    </Stack>
  );
}
