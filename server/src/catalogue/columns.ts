import type { Field, FilledFrom, Problem, Unchecked } from '../shared';
import { DATE_FIELDS, exactOf } from './exact-dates';

export const TABLE = 'video_sitemap_videos';

/** Worked out from a row's fields at every write, and from no setting. A draft has the first two. */
export interface Derived {
  /** Null in a row of format 1. */
  storedFormat: number | null;
  /** Of the page and the file (else player): how an import finds a video again. */
  keyHash: number;
  /** Of the page's path and query. A sitemap file is a range of it. */
  pageHash: number | null;
  listedFrom: number | null;
  listedUntil: number | null;
  /** Sorts as mRSS does, and is the same after a republish. */
  feedOrder: string | null;
  /** Hashes of what its mRSS item says: in most feeds, and in one of downloads. */
  itemHashes: string | null;
  /** As `feedOrder`, by when each of those last changed. Null where that is not known. */
  modifiedOrder: string | null;
  downloadOrder: string | null;
  sitemapBytes: number | null;
  /** What named feeds filter on. */
  facets: string | null;
  /** Why it may not be in the sitemap: see marks.ts. */
  leftOut: string | null;
}

export type TakeDown = 'withdrawn' | 'ended' | 'missing';

/** What imports wrote, so that the next can tell an editor's work from their own. */
export interface ImportMemory {
  /** Of the draft, when it last held no editor's unpublished change. */
  updatedAt?: number;
  /** Of each value that an import wrote, followed by its writer: see ingest/memory.ts. */
  hashes: Partial<Record<Field, string>>;
  /** Fields that a file gave, but that could not be read. */
  unreadable: Field[];
  /** The list that last gave one of those. Only its empty cell takes the value back. */
  unreadableIn?: string;
  /** Whether an import made the video. Absent in format 1. */
  isImported?: boolean;
  /** Why an import unpublished it. */
  takenDown?: TakeDown;
  /** The list that marks it as deleted or blocked. */
  withdrawnBy?: string;
  /** The document id of a video on another page, which this one may be. */
  twinOf?: string;
}

/** What editors have done to a source's video. */
export interface SourceMemory {
  overridden: Field[];
  /** The overrides of the published version, when the source last took that down. */
  lastLive?: Unchecked;
}

export interface Bookkeeping extends Derived {
  /** Random at every write: with the id, it stands for the row's content. */
  stamp: number;
  imported: ImportMemory | null;
  wasUnpublished: boolean | null;
  /** `uid/documentId` of the entry that this video mirrors. */
  sourceEntry: string | null;
  sourceMemory: SourceMemory | null;
  /** Why a field is empty, where a provider or the media library is the cause. */
  absenceCauses: Problem[] | null;
  /** The edit view keeps this one. */
  filledFrom: FilledFrom | null;
}

const OWN_TYPES = {
  storedFormat: 'integer',
  keyHash: 'integer',
  pageHash: 'integer',
  listedFrom: 'biginteger',
  listedUntil: 'biginteger',
  feedOrder: 'string',
  itemHashes: 'string',
  modifiedOrder: 'string',
  downloadOrder: 'string',
  sitemapBytes: 'integer',
  facets: 'string',
  leftOut: 'string',
  stamp: 'integer',
  imported: 'json',
  wasUnpublished: 'boolean',
  sourceEntry: 'string',
  sourceMemory: 'json',
  absenceCauses: 'json',
  filledFrom: 'json',
} satisfies Record<keyof Bookkeeping, string>;

export const BOOKKEEPING_TYPES: Record<string, string> = {
  ...OWN_TYPES,
  ...Object.fromEntries(DATE_FIELDS.map((field) => [exactOf(field), 'string'])),
};

/** Dates, booleans and JSON are as the driver gives them when a row is read with plain SQL. */
export interface Row extends Unchecked, Bookkeeping {
  id: number;
  documentId: string;
  locale: string | null;
  createdAt: unknown;
  updatedAt: unknown;
  publishedAt: unknown;
}

export const columnOf = (attribute: string): string =>
  attribute.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

export const toColumns = (values: object): object =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [columnOf(name), value]));

const index = (name: string, attributes: (keyof Row)[]): { name: string; columns: string[] } => ({
  name: `${TABLE}_${name}_idx`,
  columns: attributes.map(columnOf),
});

const FINGERPRINT = ['id', 'listedFrom', 'listedUntil', 'stamp'] as const;

// These two hold all that a request needs to check a cached file, so it reads no row.
export const FEED_INDEXES = [
  index('sitemap', [
    'pageHash',
    ...FINGERPRINT,
    'sitemapBytes',
    'leftOut',
    'publishedAt',
    'facets',
  ]),
  index('mrss', ['feedOrder', ...FINGERPRINT, 'facets']),
];

/** Made only for a feed in that order, so that no other app's boot or writes pay for it. MySQL has no room in it for `facets`. */
export const modifiedIndex = (order: 'modifiedOrder' | 'downloadOrder'): string[] =>
  [order, 'feedOrder', ...FINGERPRINT].map(columnOf);

export const INDEXES = [
  ...FEED_INDEXES,
  index('from', ['listedFrom', 'id', 'listedUntil']),
  index('until', ['listedUntil', 'id', 'listedFrom']),
  index('left_out', ['leftOut', 'id', 'listedFrom', 'listedUntil']),
  index('key', ['keyHash']),
  index('source', ['sourceEntry']),
];
