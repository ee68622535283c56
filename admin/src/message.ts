import type { MessageDescriptor } from 'react-intl';

import { PLUGIN_ID } from '../../server/src/shared/ids';
import en from './translations/en.json';

/* Apart from text.ts, so that the rules are not loaded with every page of the admin panel. */

export type TextKey = keyof typeof en;

export const message = (
  key: TextKey
): Required<Pick<MessageDescriptor, 'id'>> & { defaultMessage: string } => ({
  id: `${PLUGIN_ID}.${key}`,
  defaultMessage: en[key],
});
