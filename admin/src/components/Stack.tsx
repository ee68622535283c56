import { Flex, Typography, type FlexProps, type TypographyProps } from '@strapi/design-system';
import type { ReactElement } from 'react';

export const Stack = (props: FlexProps): ReactElement => (
  <Flex direction="column" alignItems="stretch" gap={2} width="100%" minWidth={0} {...props} />
);

/** A paragraph in which a long URL wraps. */
export const Text = (props: TypographyProps<'p'>): ReactElement => (
  <Typography
    tag="p"
    textColor="neutral800"
    style={{ overflowWrap: 'anywhere', whiteSpace: 'normal' }}
    {...props}
  />
);

export const Note = (props: TypographyProps<'p'>): ReactElement => (
  <Text variant="pi" textColor="neutral600" {...props} />
);

export const ErrorNote = (props: TypographyProps<'p'>): ReactElement => (
  <Note textColor="danger600" {...props} />
);
