import type { VideoObject } from 'schema-dts';

import type { Base, Bases, Element, Field, Unchecked, Video, Violation } from '../video';
import type { Input } from './inputs';

/** All that the plugin knows of one field. A format that does not carry the field is `null`. */
export interface FieldSpec<Value> {
  /** Decides its column, and its control in the admin panel. */
  input: Input;
  label: string;
  hint?: string;
  required?: true;

  /** The clean value, undefined when it is unset, or the rule that it breaks. */
  rule(value: unknown, bases: Bases): Value | undefined | Violation;
  /** A rule that takes other fields too. One that breaks its own rule is not missing. */
  conflict?(video: Partial<Video>, isMissing: (field: Field) => boolean): Violation | undefined;
  /** What an editor should know, but which does not stop publishing. */
  warn?(value: Value, now: number, video: Partial<Video>): Violation | undefined;
  /** Its URLs, the setting that their paths resolve against, and how a check fetches them. */
  links?: {
    of(value: Value): string[];
    base: Base;
    role?: LinkRole;
    /** For a list: the stored value with other URLs. Null drops that item. */
    map?(stored: unknown, to: (url: string) => string | null): unknown;
  };
  /** A rare field is on the form only where this holds, or it has a value. */
  applies?(values: Unchecked, feeds: { hasDownloads: boolean }): unknown;

  /** Other names of its column in a spreadsheet, the surest first. */
  headers?: string[];
  example?: string;
  /** Gives a value to store, or an `Unreadable`. */
  fromText(text: string, mayGroupWithDots?: boolean): unknown;
  /** How a cell gives a value that is neither text nor a number. */
  toText?(value: Value): string;
  /** Corrects a value from elsewhere, as far as that takes no guess. */
  mend?(value: unknown, mending: Mending): unknown;
  /** What an import gives a video that has no value, and how its report says so. */
  standIn?: { from(values: Unchecked): unknown; note: string };

  sitemap: { read(video: Element, page?: string): Spelled; write?: Writer<Value> } | null;
  mrss: Mrss<Value> | null;
  jsonLd: ((value: Value, video: Video, site: Site) => Partial<VideoObject> | undefined) | null;
  /** Its properties. A list gives one for each item. */
  openGraph?(value: Value, video: Video): Record<string, string | number | string[] | undefined>;
}

export interface Site {
  /** The query parameter with which its pages start at a second. */
  seekParameter?: string;
}

export type LinkRole = 'page' | 'image' | 'file' | 'player' | 'captions';

/** A value as a file gives it: text, or a list where each item has its own element. */
export type Spelled = string | string[] | undefined;

export type Writer<Value> = (value: Value, xml: Xml, video: Video) => string;

interface Mrss<Value> {
  read(item: FeedItem): Spelled;
  /** These write inside `item`, `media:content` and `media:community`. */
  item?: Writer<Value>;
  content?: Writer<Value>;
  community?: Writer<Value>;
  /** The attribute of `media:content` that holds the value. */
  attribute?: string;
}

export type Attributes = Record<string, string | number | undefined>;

/** Handed to the writers, so that the admin panel does not load an XML library. */
export interface Xml {
  /** An element around a value, which it escapes. */
  text(name: string, value: string | number, attributes?: Attributes): string;
  /** An element around markup that this writer made. */
  element(name: string, markup: string, attributes?: Attributes): string;
  escape(text: string): string;
}

/** An RSS item or Atom entry, with its best rendition chosen. */
export interface FeedItem {
  element: Element;
  /** Every rendition and enclosure, the attributes of the chosen one, and those of the file. */
  attachments: Element[];
  content: Element['attributes'];
  file: Element['attributes'];
  /** The elements of this name that apply: the rendition's, else its group's, item's or channel's. */
  all(name: string, fits?: (element: Element) => unknown): Element[];
  /** The text of the first of these that has any. */
  text(...names: string[]): string | undefined;
}

export interface Mending {
  /** Those of earlier fields are mended already. */
  values: Unchecked;
  /** The text that the value was read from, if any. */
  typed: string;
  /** What a relative URL is relative to. Undefined where it is a path of the site's own. */
  relativeTo?: string;
  bestRating?: number;
  note(message: string): void;
  /** Without HTML or double escaping, which it notes. */
  plain(text: string): string;
}
