import type { ReactElement } from 'react';

import { useText } from '../text';
import { Text } from './Stack';

export function ReadError(): ReactElement {
  const t = useText();
  return (
    <Text role="alert" variant="pi" textColor="danger600">
      {t('common.readError')}
    </Text>
  );
}
