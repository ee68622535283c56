/* What the admin panel and the server say to each other. */
import { PLUGIN_ID } from './ids';
import type { ImportOverview, LineKind, Locale, RunReport, ShownLine } from './import-report';
import type { CheckCode, CheckCounts, FeedFilter, ImportCounts, SyncResult } from './public-types';
import type { RightsChange, RightsField } from './rules/rights';
import type { SettingChange, SettingsView, SourcePreview } from './settings-page';
import type { Bases, Field, MessageValues, Problem, Unchecked } from './video';

export const ACTIONS = {
  read: 'See the Video feeds page',
  regenerate: 'Regenerate feeds and sync sources',
  import: 'Import videos',
  check: 'Check that URLs can be fetched',
  settings: 'Change the settings',
};

export type Action = keyof typeof ACTIONS;

export const actionId = (action: Action): string => `plugin::${PLUGIN_ID}.${action}`;

export interface VideoRef {
  documentId: string;
  locale: string | null;
}

export type LeftOut = 'invalid' | 'duplicate' | 'pageFull';

export type Listing =
  | { state: 'draft' }
  | { state: 'listed'; until?: number }
  | { state: 'scheduled' | 'expired'; date: number }
  | { state: 'leftOut'; reason: LeftOut | 'unindexed'; problems: Problem[] };

export interface ListedVideo extends VideoRef {
  title: string | null;
  listing: Listing;
  /** What to mend in a video that has no published version. */
  draftProblems: Problem[];
  /** What its source or the media library has to say of a video that is not left out for it. */
  notes: Problem[];
  source?: SourceLink;
  /** What checks have found at the URLs that it has now. */
  findings: CheckFinding[];
  /** Of the published version, else of the draft. A field that the role may not read is absent. */
  rights: Pick<Unchecked, RightsField>;
}

export interface Preview {
  /** Of the published version. */
  listing: Listing;
  /** The rest is of the values that were sent. */
  isDuplicate: boolean;
  /** Where fields are hidden from the editor: the problems with the draft's values for those. */
  problems?: Problem[];
  unread: Problem[];
  notes: Problem[];
  /** In a source's video: the fields that an editor has set. */
  overridden: Field[];
  /** The named feeds that lack the published version, or else would lack these values, each with a filter that it fails. */
  absentFrom: { feed: string; filter: keyof FeedFilter; wanted: string }[];
  output?: { sitemap: string; mrss: string; jsonLd: string };
}

export const GROUPS = ['listed', 'scheduled', 'expiring', 'expired', 'drafts', 'leftOut'] as const;

export type Group = (typeof GROUPS)[number];

export const ORIGINS = ['hand', 'import', 'source'] as const;

/** A video is found by its published version, else by its draft. */
export interface VideoFilter {
  group?: Group;
  title?: string;
  locale?: string;
  country?: string;
  platform?: string;
  /** Finds those that are hidden, and not shown, in that country and on that platform. */
  hidden?: boolean;
  tag?: string;
  origin?: (typeof ORIGINS)[number];
  expiresFrom?: number;
  expiresBefore?: number;
}

/** The draft and the published version of a video in one locale, with their pages, media and rights. */
export interface Translation {
  locale: string;
  versions: Unchecked[];
}

export interface Overview {
  /** Drafts take longer to count, and have a route of their own. */
  counts: Record<Exclude<Group, 'drafts'>, number>;
  feeds: { name: string; sitemap: string; mrss?: string }[];
  files: { url: string; videos: number; bytes: number; lastPublished: number }[];
  /** Hosts of recent pages, other than that of the feeds. */
  otherHosts: string[];
  hasSources: boolean;
  /** How many of those left out are in a source's entry and could not be made videos. */
  unmade: number;
  /** Where the settings page has set it. */
  mediaUrl?: string;
}

export const PAGE_SIZE = 25;

export interface Page<Item> {
  items: Item[];
  hasMore: boolean;
}

/** Takes up to one item more than a page holds. */
export const toPage = <Item>(items: Item[]): Page<Item> => ({
  items: items.slice(0, PAGE_SIZE),
  hasMore: items.length > PAGE_SIZE,
});

export interface Thumbnail {
  dataUrl: string;
}

export type FetchFailure = 'notPublic' | 'timeout' | 'unreachable' | 'tooLarge' | 'redirects';

export interface LinkDetails {
  provider?: string;
  fields: Unchecked;
  failure?: FetchFailure | 'unknownLink' | 'noPlayer' | 'private' | 'notEmbeddable' | 'badReply';
}

export interface RestrictionRequest extends RightsChange {
  applyToLive: boolean;
  /** Also change each video's translations. */
  allLocales?: boolean;
}

export interface RestrictionResult {
  drafts: number;
  live: number;
  /** The role may not change these. */
  skipped: number;
  /** The change would have made these break a rule. The first few are named. */
  unfit?: { count: number; titles: string[] };
  /** Who started it, where it is a job. */
  userId?: number;
}

export type UncheckedReason = FetchFailure | 'ftp' | 'rateLimited' | 'status' | 'robots';

export interface CheckFinding {
  field: Field;
  url: string;
  code: CheckCode;
  reason?: UncheckedReason;
  values?: MessageValues;
  /** When a check last found it. Absent in format 1. */
  at?: number;
}

export interface SourceLink {
  uid: string;
  documentId: string;
  isSingleType: boolean;
}

export interface SourceProblem extends SourceLink {
  locale: string;
  title: string;
  problems: Problem[];
  /** What `toVideos` threw. */
  error?: string;
}

export interface EntryVideos {
  videos: ListedVideo[];
  unmade: SourceProblem[];
  /** For a provider, so that the answer may soon be another. */
  isWaiting?: boolean;
}

/**
 * When the server refuses a save, the Content Manager resets its form, and all that was typed is lost.
 * So while a value cannot be stored, this key of the form has one that fails its check, and nothing is sent.
 */
export const SAVE_STOPPER = '__unstorable';

/** What no editor can override in a source's video. */
export const FIXED_BY_SOURCE: Field[] = ['loc', 'contentLoc', 'playerLoc'];

export type SourcedAction = 'publish' | 'unpublish' | 'delete' | 'clone';

/** Whether only its entry can do this to a source's video. What the entry no longer gives can be cleared away. */
export const isEntrysToDo = (action: string, isLive: boolean): boolean =>
  (isLive ? ['unpublish', 'delete', 'clone'] : ['publish', 'clone']).includes(action);

export interface FindingsByKind {
  check: VideoRef & { findings: CheckFinding[] };
  sync: SourceProblem;
}

export interface JobResults {
  regenerate: { rows: number };
  sync: SyncResult;
  import: ImportCounts & { run?: number; dryRun?: boolean };
  check: CheckCounts;
  restrict: RestrictionResult;
}

export type JobKind = keyof JobResults;

export const JOB_ACTIONS: Record<JobKind, Action> = {
  regenerate: 'regenerate',
  sync: 'regenerate',
  import: 'import',
  check: 'check',
  restrict: 'read',
};

export interface Job<Kind extends JobKind = JobKind> {
  id: string;
  state: 'running' | 'done' | 'cancelled' | 'failed' | 'interrupted';
  done: number;
  /** Zero until it is known. */
  total: number;
  /** So far, while it runs. */
  result?: JobResults[Kind];
  error?: string;
  startedAt: number;
  updatedAt: number;
}

type Paged<Item, Input = object> = [Input & { offset: number }, Page<Item>];

/** Each admin route, with what it takes and what it gives. */
export type Routes = {
  'GET /bases': [object, Bases];
  'GET /has-downloads': [object, boolean];
  'POST /listings': [{ videos: VideoRef[] }, ListedVideo[]];
  'POST /preview': [VideoRef & { values: Unchecked; unseen?: Field[] }, Preview];
  'GET /translations': [{ documentId: string }, Translation[]];
  'GET /source': [{ documentId: string }, SourceLink | null];
  'POST /reset': [VideoRef & { field: Field }, unknown];
  'GET /entry': [{ uid: string; documentId: string; locale?: string }, EntryVideos | null];
  'POST /media-url': [{ url: string }, Bases];
  'GET /settings': [object, SettingsView];
  'POST /settings': [{ changes: SettingChange[] }, unknown];
  'POST /settings/preview': [{ source: unknown } & Bases, SourcePreview];
  'GET /thumbnail': [{ url: string }, Thumbnail | null];
  'POST /link': [{ url: string }, LinkDetails];
  'POST /restrict': [RestrictionRequest & { videos: VideoRef[] }, RestrictionResult];
  'POST /check': [Partial<VideoRef> & { values: Unchecked }, CheckFinding[]];
  'GET /findings/check': Paged<ListedVideo>;
  'GET /findings/sync': Paged<SourceProblem>;
  'GET /overview': [object, Overview];
  'GET /count': [VideoFilter, number];
  'GET /videos': Paged<ListedVideo, VideoFilter>;
  'GET /locales': [object, Locale[]];
  'GET /imports': [object, ImportOverview];
  'POST /imports/schedule': [{ name: string }, unknown];
  'GET /imports/report': [{ run: number }, RunReport | null];
  'GET /imports/lines': Paged<ShownLine, { run: number; kind?: LineKind }>;
  'POST /imports/restore': [{ run: number; line: number }, unknown];
} & Record<`GET /jobs/${JobKind}`, [object, Job | null]> &
  Record<`POST /jobs/${JobKind}`, [object, Job]> &
  Record<`POST /jobs/${JobKind}/cancel`, [object, unknown]>;

/** The routes that answer with a CSV file, and what each takes. */
export interface Downloads {
  '/export': { locale?: string };
  '/imports/report.csv': { run: number };
}

export type Route = keyof Routes;
export type InputOf<Name extends Route> = Routes[Name][0];
export type OutputOf<Name extends Route> = Routes[Name][1];
