/* What the settings page and the server say to each other. */
import type { Locale } from './import-report';
import type { NamedFeed, PageSource, ScheduledImport, VideoSitemapConfig } from './public-types';
import type { Problem } from './video';

export const SINGLE_SETTINGS = [
  'siteUrl',
  'feedsUrl',
  'mediaUrl',
  'youtubeApiKey',
  'dailymotionPlayer',
  'seekParameter',
  'webhooks',
] as const;
export type SingleSetting = (typeof SINGLE_SETTINGS)[number];

/** The settings that can be made on the page. A source's name is its uid. */
export interface PageSettings extends Pick<VideoSitemapConfig, SingleSetting | 'mrss' | 'checks'> {
  feeds?: Record<string, NamedFeed>;
  imports?: Record<string, ScheduledImport>;
  sources?: Record<string, Partial<PageSource>>;
}

export const SETTING_GROUPS = ['mrss', 'checks', 'feeds', 'imports', 'sources'] as const;

export type SettingGroup = (typeof SETTING_GROUPS)[number];

/** One of the single settings, or one key of a group. A value of null removes it. */
export interface SettingChange {
  group?: SettingGroup;
  name: string;
  value: unknown;
  /** Refused if someone has taken the name meanwhile. */
  isNew?: boolean;
}

/** What stands in for a secret that is set. */
export const HIDDEN_SECRET = '••••••••';

export interface SourceType {
  uid: string;
  name: string;
  isLocalised: boolean;
  /** The attributes that could give a part of the page, a title or description, and so on. */
  slugs: string[];
  texts: string[];
  images: string[];
  relations: string[];
}

export interface Webhook {
  id: string;
  name: string;
  isEnabled: boolean;
}

export interface SettingsView {
  values: PageSettings;
  /** Those that config/plugins gives, as `name` or `group.name`. */
  fixed: string[];
  /** The types that the user may make a source of. */
  types: SourceType[];
  locales: Locale[];
  webhooks: Webhook[];
  /** Why a source no longer fits its type, by uid. */
  misfits: Record<string, string>;
}

export interface SourcePreview {
  /** How many of the latest published entries were searched. */
  entries: number;
  videos: { entry: string; title?: string; page?: string; media?: string; problems: Problem[] }[];
}
