import type { Video } from './video/types';

export type { CaptionTrack, CountryRule, KeyMoment, PlatformRule, Price } from './video/types';

/** A node of Strapi's blocks editor. */
export interface Block {
  type: string;
  text?: string;
  children?: Block[];
}

interface Loose {
  /** Plain text, or the value of a rich text (Markdown) or blocks field. */
  description: string | Block[];
  publicationDate: string | Date;
  expirationDate: string | Date;
  broadcastStart: string | Date;
  broadcastEnd: string | Date;
  viewCount: number | string;
  fileSize: number | string;
}

/** A video's fields. What publishing requires is checked then, so each may be missing here. */
export type VideoFields = {
  [Name in keyof Video]?: (Name extends keyof Loose ? Loose[Name] : Video[Name]) | null;
};

/** Such as `/blog/:slug`, or one such pattern for each locale. */
export type PagePattern = string | Record<string, string>;

/** A source that needs no code. */
export interface PageSource {
  uid: string;
  page: PagePattern;
  /** The attributes to search. `*` is all that are neither private nor relations. */
  fields?: string[];
  /** The attribute that gives each of these. */
  title?: string;
  description?: string;
  thumbnail?: string;
}

export interface Source<Entry = Record<string, unknown>> {
  uid: string;
  /** For the videos to which `toVideos` gives no `loc`. */
  page?: PagePattern;
  /** As the Document Service takes it. */
  populate?: unknown;
  toVideos(entry: Entry): VideoFields[] | Promise<VideoFields[]>;
}

/** A video must match every key. A list is matched by any of its values. */
export interface FeedFilter {
  locale?: string | string[];
  host?: string;
  category?: string | string[];
  tag?: string | string[];
  requireFile?: boolean;
  /** Only videos that may be shown there. */
  country?: string;
  /** Gives `downloadLoc` as the file, and only videos that have a whole one. */
  download?: boolean;
}

export interface ChannelSettings {
  title?: string;
  description?: string;
  language?: string;
  pageSize?: number;
}

export interface NamedFeed extends FeedFilter, ChannelSettings {
  order?: 'published' | 'modified';
  /** For HTTP Basic. */
  auth?: { user: string; password: string };
  /** How long a video that has left the feed stays in its mRSS as a notice. */
  takedownDays?: number;
}

export interface VideoSitemapConfig {
  siteUrl?: string;
  feedsUrl?: string;
  mediaUrl?: string;
  mrss?: ChannelSettings & { enabled?: boolean };
  feeds?: Record<string, NamedFeed>;
  /** The query parameter with which your pages start at a second. */
  seekParameter?: string;
  /** The ids of the Strapi webhooks that get the plugin's events. */
  webhooks?: string[];
  sources?: (PageSource | Source<object>)[];
  youtubeApiKey?: string;
  /** The id of one of your Dailymotion players, for embeds that name none. */
  dailymotionPlayer?: string;
  imports?: Record<string, ScheduledImport>;
  /** How often all listed videos are checked. Never, unless given. */
  checks?: { everyHours?: number };
  cache?: { directory?: string; maxMegabytes?: number };
  outbound?: {
    allowedHosts?: string[];
    timeoutSeconds?: number;
    oembedEndpoints?: Record<string, string>;
    youtubeApiUrl?: string;
  };
}

export interface ImportOptions {
  publish?: boolean;
  dryRun?: boolean;
  locale?: string;
  /** Runs with one name are versions of one list. The URL or the file's name, unless given. */
  name?: string;
  /** What becomes of a video that an earlier run of this name brought, and this one lacks. */
  missing?: 'keep' | 'unpublish';
  /** Such as `/watch/:id`, for a feed whose links are not your pages. */
  page?: string;
  /** Go on where a file of a sitemap index cannot be fetched. */
  skipDeadFiles?: boolean;
}

export interface ScheduledImport extends Omit<ImportOptions, 'dryRun' | 'name'> {
  url: string;
  everyMinutes?: number;
}

export interface ImportProblem {
  where: string;
  field: string | null;
  message: string;
  /** A refusal keeps the row from being published. */
  severity: 'refusal' | 'note';
  title: string | null;
  documentId?: string;
}

export interface ImportCounts {
  /** The sum of the next four. */
  found: number;
  created: number;
  updated: number;
  unchanged: number;
  skipped: number;
  published: number;
  refused: number;
  missing: number;
  unpublished: number;
  /** The server said that a scheduled list has not changed, so nothing was read. */
  notModified?: true;
}

export interface ImportResult extends ImportCounts {
  problems: ImportProblem[];
}

/** The payload of `video-sitemap.change`. */
export interface ChangeEvent {
  pages: string[];
}

/** The payload of `video-sitemap.alert`. */
export interface Alert {
  kind: 'import' | 'check';
  name: string;
  message: string;
}

export interface SyncResult {
  entries: number;
  created: number;
  updated: number;
  removed: number;
  problems: number;
}

export interface ImportService {
  importFile(path: string, options?: ImportOptions): Promise<ImportResult>;
  importUrl(url: string, options?: ImportOptions): Promise<ImportResult>;
  /** Runs an entry of the `imports` setting now, after any run of it that is under way. */
  run(name: string): Promise<ImportResult>;
}

export interface ExportService {
  exportFile(path: string, options?: { locale?: string }): Promise<{ videos: number }>;
}

export interface SourcesService {
  sync(): Promise<SyncResult>;
}

export interface FeedsService {
  regenerate(): Promise<{ rows: number }>;
  /** Resolves when this instance has no rebuild, job or migration left to do. */
  settled(): Promise<void>;
}

export type CheckCode =
  | 'missing'
  | 'login'
  | 'robots'
  | 'redirects'
  | 'noindex'
  | 'canonical'
  | 'notOnPage'
  | 'markupDiffers'
  | 'fileIsHtml'
  | 'notVideo'
  | 'notImage'
  | 'notCaptions'
  | 'smallImage'
  | 'transparentImage'
  | 'sitemapNotNamed'
  | 'indexElsewhere'
  | 'unchecked';

export interface CheckCounts {
  passed: number;
  failed: number;
  unchecked: number;
}

export interface CheckResult extends CheckCounts {
  /** The first 100,000. */
  findings: {
    documentId: string;
    locale: string | null;
    field: string;
    url: string;
    code: CheckCode;
  }[];
}

export interface ChecksService {
  /** Checks every listed video now, after any check that is under way. */
  run(): Promise<CheckResult>;
}
