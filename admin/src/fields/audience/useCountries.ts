import { useIntl } from 'react-intl';

import { countriesIn, type Countries } from '../../../../server/src/shared';

// Every row of a list asks for them.
const byLocale: Record<string, Countries | undefined> = {};

export function useCountries(): Countries {
  const { locale } = useIntl();
  return (byLocale[locale] ??= countriesIn(locale));
}
