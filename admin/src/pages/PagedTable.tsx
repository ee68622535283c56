import {
  Button,
  Flex,
  Loader,
  Table,
  Tbody,
  Td,
  Th,
  Thead,
  Tr,
  Typography,
} from '@strapi/design-system';
import { useState, type ReactElement, type ReactNode } from 'react';

import { PAGE_SIZE } from '../../../server/src/shared';
import type { InputOf, OutputOf, Page, Route } from '../../../server/src/shared';
import { ErrorNote, Stack, Text } from '../components/Stack';
import { useRead } from '../strapi/requests';
import { useText } from '../text';

/** A heading, and what stands under it for an item. */
export type Column<Item> = [string, (item: Item) => ReactNode];

interface Props<Item> {
  columns: Column<Item>[];
  page: Page<Item>;
  offset: number;
  onOffset(offset: number): void;
}

export function PagedTable<Item>({ columns, page, offset, onOffset }: Props<Item>): ReactElement {
  const t = useText();
  const asText = (cell: ReactNode): ReactNode =>
    typeof cell === 'string' ? <Text>{cell}</Text> : cell;
  const step = (name: 'previous' | 'next', by: number, isPossible: boolean): ReactElement => (
    <Button variant="tertiary" disabled={!isPossible} onClick={() => onOffset(offset + by)}>
      {t(`common.${name}`)}
    </Button>
  );
  return (
    <Stack>
      <Table colCount={columns.length} rowCount={page.items.length + 1}>
        <Thead>
          <Tr>
            {columns.map(([heading]) => (
              <Th key={heading}>
                <Typography variant="sigma">{heading}</Typography>
              </Th>
            ))}
          </Tr>
        </Thead>
        <Tbody>
          {page.items.map((item, row) => (
            <Tr key={offset + row}>
              {columns.map(([heading, cellOf]) => (
                <Td key={heading}>{asText(cellOf(item))}</Td>
              ))}
            </Tr>
          ))}
        </Tbody>
      </Table>
      {(offset > 0 || page.hasMore) && (
        <Flex gap={2} justifyContent="flex-end">
          {step('previous', -PAGE_SIZE, offset > 0)}
          {step('next', PAGE_SIZE, page.hasMore)}
        </Flex>
      )}
    </Stack>
  );
}

type PagedRoute = Route & (`GET /findings/${string}` | 'GET /videos' | 'GET /imports/lines');
type ItemOf<Name extends PagedRoute> = OutputOf<Name>['items'][number];

interface RemoteProps<Name extends PagedRoute> {
  columns: Column<ItemOf<Name>>[];
  route: Name;
  input?: Omit<InputOf<Name>, 'offset'>;
  isPolling?: boolean;
  whenEmpty?: ReactNode;
}

export function RemoteTable<Name extends PagedRoute>(props: RemoteProps<Name>): ReactNode {
  const { columns, route, input, isPolling, whenEmpty } = props;
  const t = useText();
  const [offset, setOffset] = useState(0);
  const { data: page, error } = useRead(route, { ...input, offset } as InputOf<Name>, {
    isPolling,
  });
  if (error) return <ErrorNote role="alert">{t('common.readError')}</ErrorNote>;
  if (!page) return <Loader small>{t('common.loading')}</Loader>;
  if (!page.items.length && !page.hasMore && !offset) return whenEmpty;
  return (
    <PagedTable<ItemOf<Name>> columns={columns} page={page} offset={offset} onOffset={setOffset} />
  );
}
