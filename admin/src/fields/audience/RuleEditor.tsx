import { Checkbox, Flex, Radio } from '@strapi/design-system';
import { useForm } from '@strapi/strapi/admin';
import { useRef, type ComponentType, type ReactElement } from 'react';

import { PLATFORMS, type RuleField, type Unchecked } from '../../../../server/src/shared';
import { Note, Stack } from '../../components/Stack';
import { useText } from '../../text';
import type { ControlProps } from '../frame';
import { CountryPicker, type PickerProps } from './CountryPicker';
import { fromRule, toRule, type Rule } from './rule';
import { Sentence } from './Sentence';

function PlatformPicker({ items, disabled, onChange }: PickerProps): ReactElement {
  const t = useText();
  return (
    <Flex gap={8}>
      {PLATFORMS.map((name) => (
        <Checkbox
          key={name}
          checked={items.includes(name)}
          disabled={disabled}
          onCheckedChange={(isOn) =>
            onChange(PLATFORMS.filter((other) => (other === name ? isOn : items.includes(other))))
          }
        >
          {t(`platform.${name}`)}
        </Checkbox>
      ))}
    </Flex>
  );
}

interface Props extends Pick<ControlProps, 'label' | 'value' | 'disabled' | 'onChange'> {
  field: RuleField;
  /** The video's other rule, for the sentence. */
  others?: Partial<Record<RuleField, unknown>>;
  /** No mode is ticked yet. */
  isUnchosen?: boolean;
}

export const PICKERS = { restriction: CountryPicker, platform: PlatformPicker };

export function RuleEditor(props: Props): ReactElement {
  const { field, label, value, others, isUnchosen, disabled, onChange } = props;
  const t = useText();
  const { mode, items } = toRule(field, value);
  // Passing through "Everywhere", as arrow keys do, must not lose the list.
  const lastItems = useRef(items);
  if (mode !== 'everywhere') lastItems.current = items;
  const set = (rule: Partial<Rule>): void =>
    onChange(fromRule(field, { mode, items: lastItems.current, ...rule }));
  const Picker = PICKERS[field];

  return (
    <Stack gap={4} padding={4} borderColor="neutral200" hasRadius>
      <Radio.Group
        aria-label={label}
        value={isUnchosen ? '' : mode}
        disabled={disabled}
        onValueChange={(next) => set({ mode: next as Rule['mode'] })}
      >
        <Flex gap={6} wrap="wrap">
          <Radio.Item value="everywhere">{t('mode.everywhere')}</Radio.Item>
          <Radio.Item value="allow">{t(`mode.allow.${field}`)}</Radio.Item>
          <Radio.Item value="deny">{t('mode.deny')}</Radio.Item>
        </Flex>
      </Radio.Group>
      {mode !== 'everywhere' && (
        <Picker items={items} disabled={disabled} onChange={(next) => set({ items: next })} />
      )}
      <Stack gap={1}>
        {!isUnchosen && <Sentence rules={{ ...others, [field]: value }} />}
        {mode !== 'everywhere' && <Note>{t(`audience.effect.${field}`)}</Note>}
      </Stack>
    </Stack>
  );
}

export const ruleControl = (field: RuleField): ComponentType<ControlProps> =>
  function RuleControl(props) {
    const other = field === 'restriction' ? 'platform' : 'restriction';
    const otherValue = useForm('RuleControl', ({ values }) => (values as Unchecked)[other]);
    return <RuleEditor {...props} field={field} others={props.field && { [other]: otherValue }} />;
  };
