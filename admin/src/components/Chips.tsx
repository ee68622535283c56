import { Flex } from '@strapi/design-system';
import { Cross } from '@strapi/icons';
import { useState, type MouseEvent, type ReactElement } from 'react';

import { shorten } from '../../../server/src/shared';
import { useText } from '../text';
import { FormButton } from './FormButton';

interface Props {
  items: string[];
  nameOf?(item: string): string;
  /** More than this many are folded away. */
  shown: number;
  disabled?: boolean;
  onChange(items: string[]): void;
}

// Buttons, because the design system's Tag submits the form when Enter is pressed in any input.
export function Chips(props: Props): ReactElement | null {
  const { items, nameOf = String, shown, disabled, onChange } = props;
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  if (!items.length) return null;

  const remove =
    (gone: string[]) =>
    ({ currentTarget: button }: MouseEvent<HTMLElement>): void => {
      const kept = items.filter((item) => !gone.includes(item));
      // The button is about to go, and the keyboard's place would go with it.
      const input = button.closest('[data-video-field]')?.querySelector('input[type=text]');
      ((kept.length > 1 ? button.nextElementSibling : input) as HTMLElement | null)?.focus();
      onChange(kept);
    };

  return (
    <Flex wrap="wrap" gap={1}>
      {(isOpen ? items : items.slice(0, shown)).map((item) => (
        <FormButton
          key={item}
          variant="secondary"
          endIcon={<Cross />}
          aria-label={t('common.remove', { name: nameOf(item) })}
          disabled={disabled}
          onClick={remove([item])}
        >
          {shorten(nameOf(item), 48)}
        </FormButton>
      ))}
      {items.length > shown && (
        <FormButton variant="ghost" onClick={() => setOpen(!isOpen)}>
          {isOpen ? t('chips.showFewer') : t('chips.showAll', { count: items.length })}
        </FormButton>
      )}
      {items.length > 1 && (
        <FormButton variant="ghost" disabled={disabled} onClick={remove(items)}>
          {t('chips.clear')}
        </FormButton>
      )}
    </Flex>
  );
}
