import {
  Button,
  Flex,
  Link,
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
import { Link as RouterLink } from 'react-router-dom';

import { PAGE_SIZE, type Page } from '../../../server/src/shared/api';
import { ReadError } from '../components/ReadError';
import { Stack, Text } from '../components/Stack';
import { useRead } from '../requests';
import { useText } from '../text';

/** A heading, and what stands under it for an item. */
type Column<Item> = [string, (item: Item) => ReactNode];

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
          <Button
            variant="tertiary"
            disabled={!offset}
            onClick={() => onOffset(offset - PAGE_SIZE)}
          >
            {t('common.previous')}
          </Button>
          <Button
            variant="tertiary"
            disabled={!page.hasMore}
            onClick={() => onOffset(offset + PAGE_SIZE)}
          >
            {t('common.next')}
          </Button>
        </Flex>
      )}
    </Stack>
  );
}

interface RemoteProps<Item> {
  columns: Column<Item>[];
  path: string;
  /** A change reads the page again. */
  params: object;
  whenEmpty?: ReactNode;
}

export function RemoteTable<Item>({
  columns,
  path,
  params,
  whenEmpty,
}: RemoteProps<Item>): ReactNode {
  const t = useText();
  const [offset, setOffset] = useState(0);
  const { data: page, error } = useRead<Page<Item>>({ path, params: { ...params, offset } });
  if (error) return <ReadError />;
  if (!page) return <Loader small>{t('common.loading')}</Loader>;
  if (!page.items.length && !page.hasMore && !offset) return whenEmpty;
  return <PagedTable columns={columns} page={page} offset={offset} onOffset={setOffset} />;
}

export function TitleLink({ to, title }: { to: string; title: string | null }): ReactElement {
  const t = useText();
  return (
    <Link tag={RouterLink} to={to} style={{ whiteSpace: 'normal' }}>
      {title || t('common.untitled')}
    </Link>
  );
}
