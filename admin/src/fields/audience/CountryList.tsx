import { Checkbox } from '@strapi/design-system';
import {
  memo,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactElement,
} from 'react';
import { styled } from 'styled-components';

import type { Country } from '../../../../server/src/shared';

const ROW_HEIGHT = 32;
// More than fit, so that an arrow key always finds the next one.
const ROWS_AHEAD = 12;

// Positioned, or the checkboxes' hidden inputs stretch the page.
const Scroller = styled.div`
  position: relative;
  contain: strict;
  height: ${6 * ROW_HEIGHT}px;
  overflow-y: auto;
  border: 1px solid ${({ theme }) => theme.colors.neutral200};
  border-radius: ${({ theme }) => theme.borderRadius};

  /* A checkbox's hit area is taller than its row, and would catch clicks meant for the one above. */
  & [data-row] {
    position: relative;
    display: flex;
    align-items: center;
    height: ${ROW_HEIGHT}px;
    padding-inline: ${({ theme }) => theme.spaces[3]};
    overflow: clip;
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
  query: string;
  matches: Country[];
  chosen: string[];
}

/** One tab stop; arrows move within. Rows are made as they are reached, so filtering is quick. */
export function CountryList({ label, query, matches, chosen, ...rest }: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const [reached, setReached] = useState({ query, row: 0 });
  const deepest = reached.query === query ? reached.row : 0;
  useLayoutEffect(() => {
    if (reached.row && reached.query !== query) scroller.current?.scrollTo(0, 0);
  }, [query, reached]);
  const reach = (row: number): void => setReached({ query, row: Math.max(row, deepest) });
  return (
    <Scroller
      ref={scroller}
      role="group"
      aria-label={label}
      onKeyDown={onArrow}
      onScroll={({ currentTarget }) => reach(Math.ceil(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div style={{ height: matches.length * ROW_HEIGHT }}>
        {matches.slice(0, deepest + ROWS_AHEAD).map((country, row) => (
          <div key={row} data-row={row} onFocus={() => reach(row)}>
            <Option
              country={country}
              isChosen={chosen.includes(country.code)}
              isFirst={row === 0}
              {...rest}
            />
          </div>
        ))}
      </div>
    </Scroller>
  );
}
