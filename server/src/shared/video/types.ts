export const RELATIONSHIPS = ['allow', 'deny'] as const;
export const PLATFORMS = ['web', 'mobile', 'tv'] as const;
export const PRICE_TYPES = ['rent', 'purchase', 'package', 'subscription'] as const;

export type Relationship = (typeof RELATIONSHIPS)[number];
export type Platform = (typeof PLATFORMS)[number];
export type PriceType = (typeof PRICE_TYPES)[number];

export interface CountryRule {
  relationship: Relationship;
  countries: string[];
}

export interface PlatformRule {
  relationship: Relationship;
  platforms: Platform[];
}

export interface Price {
  type: PriceType;
  currency?: string;
  amount?: number;
}

export interface KeyMoment {
  /** In seconds. */
  start: number;
  name: string;
}

export interface CaptionTrack {
  url: string;
  language: string;
}

/** A video as the formats write it: absolute URLs, clean text, dates in epoch milliseconds. */
export interface Video {
  loc: string;
  title: string;
  description: string;
  thumbnailLoc: string;
  contentLoc?: string;
  playerLoc?: string;
  duration?: number;
  publicationDate?: number;
  expirationDate?: number;
  rating?: number;
  viewCount?: number;
  familyFriendly?: boolean;
  restriction?: CountryRule;
  platform?: PlatformRule;
  requiresSubscription?: boolean;
  uploader?: string;
  uploaderInfo?: string;
  live?: boolean;
  tags?: string[];
  category?: string;
  prices?: Price[];
  mimeType?: string;
  fileSize?: number;
  width?: number;
  height?: number;
  thumbnailWidth?: number;
  thumbnailHeight?: number;
  keyMoments?: KeyMoment[];
  captionTracks?: CaptionTrack[];
  broadcastStart?: number;
  broadcastEnd?: number;
  downloadLoc?: string;
}

export type Field = keyof Video;

/** Values from a form, a request or a database row, before any rule has seen them. */
export type Unchecked = Partial<Record<Field, unknown>>;

/** The settings that paths resolve against. */
export type Base = 'siteUrl' | 'mediaUrl';

/** What completes the URLs that a video holds. */
export interface Bases extends Partial<Record<Base, string>> {
  dailymotionPlayer?: string;
}
