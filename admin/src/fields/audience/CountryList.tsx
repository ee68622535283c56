import { Checkbox } from '@strapi/design-system';
import { memo, type KeyboardEvent, type ReactElement } from 'react';
import { styled } from 'styled-components';

import type { Country } from '../../../../server/src/shared';

const ROW_HEIGHT = 32;

// Positioned, or the checkboxes' hidden inputs stretch the page.
const Scroller = styled.div`
  position: relative;
  height: ${6 * ROW_HEIGHT}px;
  overflow-y: auto;
  border: 1px solid ${({ theme }) => theme.colors.neutral200};
  border-radius: ${({ theme }) => theme.borderRadius};

  /* A checkbox's hit area is taller than its row, and would catch clicks meant for the one above. */
  & > div {
    position: absolute;
    inset-inline: 0;
    display: flex;
    align-items: center;
    height: ${ROW_HEIGHT}px;
    padding-inline: ${({ theme }) => theme.spaces[3]};
    overflow: clip;
    content-visibility: auto;
  }

  & > div[hidden] {
    display: none;
  }
`;

interface OptionProps {
  country: Country;
  isChosen: boolean;
  isFirst: boolean;
  disabled: boolean;
  onToggle(code: string): void;
}

const Option = memo(
  ({ country: { code, name }, isChosen, isFirst, disabled, onToggle }: OptionProps) => (
    <Checkbox
      checked={isChosen}
      tabIndex={isFirst ? 0 : -1}
      disabled={disabled}
      onCheckedChange={() => onToggle(code)}
    >
      {`${name} (${code})`}
    </Checkbox>
  )
);

export const focusRow = (list: Element | null | undefined, row: number): void =>
  list?.querySelector<HTMLElement>(`[data-row="${row}"] button`)?.focus();

function onArrow(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const row = (event.target as HTMLElement).closest<HTMLElement>('[data-row]');
  focusRow(event.currentTarget, Number(row?.dataset.row) + step);
}

interface Props extends Pick<OptionProps, 'disabled' | 'onToggle'> {
  label: string;
  all: Country[];
  matches: Country[];
  chosen: string[];
}

/** One tab stop; arrows move within. Rows stay mounted and only move, so filtering is quick. */
export function CountryList({ label, all, matches, chosen, ...rest }: Props): ReactElement {
  const rows = new Map(matches.map((country, row) => [country, row]));
  const ticked = new Set(chosen);
  return (
    <Scroller role="group" aria-label={label} onKeyDown={onArrow}>
      {all.map((country) => {
        const row = rows.get(country);
        return (
          <div
            key={country.code}
            hidden={row === undefined}
            data-row={row}
            style={{ top: (row ?? 0) * ROW_HEIGHT }}
          >
            <Option
              country={country}
              isChosen={ticked.has(country.code)}
              isFirst={row === 0}
              {...rest}
            />
          </div>
        );
      })}
    </Scroller>
  );
}
