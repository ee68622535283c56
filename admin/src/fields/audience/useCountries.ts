import { useMemo } from 'react';
import { useIntl } from 'react-intl';

import { countriesIn, type Countries } from '../../../../server/src/shared';

export function useCountries(): Countries {
  const { locale } = useIntl();
  return useMemo(() => countriesIn(locale), [locale]);
}
