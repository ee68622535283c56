import type { Video } from './video/types';

export type { CountryRule, PlatformRule, Price } from './video/types';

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
  viewCount: number | string;
  fileSize: number | string;
}

/** A video's fields. What publishing requires is checked then, so each may be missing here. */
export type VideoFields = {
  [Name in keyof Video]?: (Name extends keyof Loose ? Loose[Name] : Video[Name]) | null;
};

export interface Source<Entry = Record<string, unknown>> {
  uid: string;
  /** As the Document Service takes it. */
  populate?: unknown;
  toVideos(entry: Entry): VideoFields[] | Promise<VideoFields[]>;
}

export interface FeedFilter {
  locale?: string;
  host?: string;
  category?: string;
  tag?: string;
  requireFile?: boolean;
}

export interface VideoSitemapConfig {
  siteUrl?: string;
  feedsUrl?: string;
  mediaUrl?: string;
  mrss?: { title?: string; description?: string; pageSize?: number };
  feeds?: Record<string, FeedFilter>;
  sources?: Source<object>[];
  cache?: { directory?: string; maxMegabytes?: number };
  outbound?: {
    allowedHosts?: string[];
    timeoutSeconds?: number;
    oembedEndpoints?: Record<string, string>;
  };
}

export interface ImportOptions {
  publish?: boolean;
  dryRun?: boolean;
  locale?: string;
}

export interface ImportProblem {
  where: string;
  field: string | null;
  message: string;
}

export interface ImportCounts {
  found: number;
  created: number;
  updated: number;
  unchanged: number;
  published: number;
}

export interface ImportResult extends ImportCounts {
  problems: ImportProblem[];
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
}

export interface SourcesService {
  sync(): Promise<SyncResult>;
}

export interface FeedsService {
  regenerate(): Promise<{ rows: number }>;
  /** Resolves when this instance has no rebuild, job or migration left to do. */
  settled(): Promise<void>;
}
