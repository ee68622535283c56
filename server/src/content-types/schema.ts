import { BOOKKEEPING_TYPES, INDEXES, TABLE } from '../catalogue/columns';
import { FIELD_NAMES, FIELDS, FORM_ROWS, PLUGIN_ID, type Field } from '../shared';

// The second key tells the admin panel that this is the Video type, or one of its fields.
export const pluginOptions = { i18n: { localized: true }, [PLUGIN_ID]: { video: true } };

function attributeOf(field: Field): object {
  const { input, required = false } = FIELDS[field];
  const customField = `plugin::${PLUGIN_ID}.${input}`;
  return {
    type: 'customField',
    customField,
    required,
    configurable: false,
    pluginOptions,
    ...(field === 'downloadLoc' && { searchable: false }),
  };
}

const hidden = (name: string, type: string): object => ({
  type,
  private: true,
  visible: false,
  writable: name === 'filledFrom',
  searchable: false,
  configurable: false,
  pluginOptions,
});

interface VideoSchema extends Record<string, unknown> {
  options: object;
  pluginOptions: Record<string, object>;
  attributes: Record<string, object>;
  indexes: object[];
}

/** A function, because Strapi changes the object that it is given. */
export const videoSchema = (): VideoSchema => ({
  kind: 'collectionType',
  collectionName: TABLE,
  info: { singularName: 'video', pluralName: 'videos', displayName: 'Video' },
  options: { draftAndPublish: true },
  pluginOptions: {
    ...pluginOptions,
    'content-manager': { visible: true },
    'content-type-builder': { visible: true },
  },
  attributes: Object.fromEntries([
    ...FIELD_NAMES.map((field) => [field, attributeOf(field)] as const),
    ...Object.entries(BOOKKEEPING_TYPES).map(([name, type]) => [name, hidden(name, type)] as const),
  ]),
  indexes: INDEXES,
  config: {
    settings: {
      mainField: 'title',
      defaultSortBy: 'id',
      defaultSortOrder: 'DESC',
      bulkable: true,
      filterable: true,
      searchable: true,
      pageSize: 20,
    },
    metadatas: Object.fromEntries(
      Object.entries(FIELDS).map(([field, { label, hint = '' }]) => [
        field,
        { edit: { label, description: hint }, list: { label } },
      ])
    ),
    layouts: {
      list: ['title', 'loc'],
      edit: FORM_ROWS.map((row) => row.map((name) => ({ name, size: 12 / row.length }))),
    },
  },
});
