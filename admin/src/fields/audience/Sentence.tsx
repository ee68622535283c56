import type { ReactElement } from 'react';
import { useIntl } from 'react-intl';

import { COUNTRIES, PLATFORMS, type RuleField } from '../../../../server/src/shared';
import { Text } from '../../components/Stack';
import { useText } from '../../text';
import { toRule, type Rule } from './rule';
import { useCountries } from './useCountries';

const MOST_NAMED = 6;

const shownAmong = <Item extends string>(all: Item[], { mode, items }: Rule): Item[] =>
  all.filter((item) => mode === 'everywhere' || items.includes(item) === (mode === 'allow'));

type Rules = Partial<Record<RuleField, unknown>>;

/** Speaks only of the rules that it is given. */
export function useSentence(rules: Rules): string {
  const t = useText();
  const { formatList } = useIntl();
  const { nameOf } = useCountries();
  const restriction = toRule('restriction', rules.restriction);
  const countries = shownAmong([...COUNTRIES], restriction);
  const platforms = shownAmong([...PLATFORMS], toRule('platform', rules.platform));

  const { mode, items } = restriction;
  const named =
    items.length > MOST_NAMED
      ? t('countries.count', { count: items.length })
      : formatList(items.map(nameOf));
  const where = t(`audience.${countries.length === COUNTRIES.size ? 'everywhere' : mode}`, {
    countries: named,
  });
  const on =
    platforms.length === PLATFORMS.length
      ? t('audience.anyPlatform')
      : t('audience.platforms', {
          platforms: formatList(platforms.map((name) => t(`audience.${name}`))),
        });
  const sentence =
    'restriction' in rules && 'platform' in rules
      ? t('audience.both', { where, on })
      : t('audience.one', { part: 'restriction' in rules ? where : on });

  return countries.length && platforms.length ? sentence : t('audience.nowhere');
}

export function Sentence({ rules }: { rules: Rules }): ReactElement {
  return (
    <Text fontWeight="semiBold" aria-live="polite">
      {useSentence(rules)}
    </Text>
  );
}
