import { Button, Flex } from '@strapi/design-system';
import { Cross } from '@strapi/icons';
import { useState, type MouseEvent, type ReactElement } from 'react';

import { shorten } from '../../../server/src/video/text';
import { useText } from '../text';

interface Props {
  items: string[];
  nameOf?(item: string): string;
  /** More than this many are folded away. */
  shown: number;
  disabled?: boolean;
  onChange(items: string[]): void;
}

// Buttons, because the design system's Tag submits the form when Enter is pressed in any input.
export function Chips({
  items,
  nameOf = String,
  shown,
  disabled,
  onChange,
}: Props): ReactElement | null {
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  if (!items.length) return null;

  function remove(item: string, chip: HTMLElement): void {
    // The chip is about to go, and the keyboard's place would go with it.
    const [next, input] = [
      chip.nextElementSibling,
      chip.closest('[data-video-field]')?.querySelector('input[type=text]'),
    ];
    ((items.length > 2 ? next : input) as HTMLElement | null)?.focus();
    onChange(items.filter((other) => other !== item));
  }

  return (
    <Flex wrap="wrap" gap={1}>
      {(isOpen ? items : items.slice(0, shown)).map((item) => (
        <Button
          key={item}
          type="button"
          variant="secondary"
          endIcon={<Cross />}
          aria-label={t('common.remove', { name: nameOf(item) })}
          disabled={disabled}
          onClick={(event: MouseEvent<HTMLElement>) => remove(item, event.currentTarget)}
        >
          {shorten(nameOf(item), 48)}
        </Button>
      ))}
      {items.length > shown && (
        <Button type="button" variant="ghost" onClick={() => setOpen(!isOpen)}>
          {isOpen ? t('chips.showFewer') : t('chips.showAll', { count: items.length })}
        </Button>
      )}
      {items.length > 1 && (
        <Button type="button" variant="ghost" disabled={disabled} onClick={() => onChange([])}>
          {t('chips.clear')}
        </Button>
      )}
    </Flex>
  );
}
