import { FIELD_NAMES, FIELDS, type Field } from '../../../../server/src/shared';

const row = (cellOf: (field: Field) => string): string =>
  FIELD_NAMES.map((field) => `"${cellOf(field)}"`).join(',');

// The byte order mark makes Excel save it as UTF-8 again. The labels are English, as the importer reads them.
const CSV = `\ufeff${row((field) => FIELDS[field].label)}\r\n${row((field) => FIELDS[field].example ?? '')}\r\n`;

export const TEMPLATE_URL = `data:text/csv;charset=utf-8,${encodeURIComponent(CSV)}`;
