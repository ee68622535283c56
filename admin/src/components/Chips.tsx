import { Button, Flex } from '@strapi/design-system';
import { Cross } from '@strapi/icons';
import { useState, type MouseEvent, type ReactElement } from 'react';

import { shorten } from '../../../server/src/shared';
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

  function keep(kept: string[], { currentTarget: button }: MouseEvent<HTMLElement>): void {
    // The button is about to go, and the keyboard's place would go with it.
    const input = button.closest('[data-video-field]')?.querySelector('input[type=text]');
    ((kept.length > 1 ? button.nextElementSibling : input) as HTMLElement | null)?.focus();
    onChange(kept);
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
          onClick={(event: MouseEvent<HTMLElement>) =>
            keep(
              items.filter((other) => other !== item),
              event
            )
          }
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
        <Button
          type="button"
          variant="ghost"
          disabled={disabled}
          onClick={(event: MouseEvent<HTMLElement>) => keep([], event)}
        >
          {t('chips.clear')}
        </Button>
      )}
    </Flex>
  );
}
