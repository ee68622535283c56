import { FIELD_NAMES, FIELDS } from '../../../server/src/shared/video/fields';
import type { Field } from '../../../server/src/shared/video/types';

const EXAMPLE: Partial<Record<Field, string>> = {
  loc: 'https://www.example.com/watch/bread',
  title: 'Baking bread',
  description: 'A loaf from start to finish.',
  thumbnailLoc: 'https://www.example.com/bread.jpg',
  contentLoc: 'https://www.example.com/bread.mp4',
  duration: '125',
  publicationDate: '2024-01-31',
  familyFriendly: 'yes',
  restriction: 'allow CA MX',
  platform: 'deny tv',
  tags: 'bread, rye',
  prices: 'rent 1.99 EUR; purchase 9.99 EUR',
};

const row = (cellOf: (field: Field) => string): string =>
  FIELD_NAMES.map((field) => `"${cellOf(field)}"`).join(',');

// The byte order mark makes Excel save it as UTF-8 again. The labels are English, as the importer reads them.
const CSV = `\ufeff${row((field) => FIELDS[field].label)}\r\n${row((field) => EXAMPLE[field] ?? '')}\r\n`;

export const TEMPLATE_URL = `data:text/csv;charset=utf-8,${encodeURIComponent(CSV)}`;
