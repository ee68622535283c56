import { factsOf, fileNameOf, type Asset, type Problem, type Unchecked } from '../../shared';
import { embedsIn, isAddress, videoOfLink, videosInJson } from './embeds';
import type { Part } from './plan';
import { startOf, startOfHtml, toHtml } from './rich-text';
import { recordsIn, type Values } from './schema';

/** What an entry holds. Images and texts are in the order of its attributes. */
export interface Contents {
  videos: Unchecked[];
  /** Each as the fields of a thumbnail. */
  images: Unchecked[];
  /** Work each out only if it is needed. */
  summaries: (() => string)[];
  texts: (() => string)[];
  problems: Problem[];
}

const LONGEST_TEXT = 1_000_000;
const SUMMARY =
  /^(?:summary|excerpt|(?:short|meta)?_?description|intro(?:duction)?|lead|teaser|abstract|standfirst)$/i;
const OF_MUX = ['playback_id', 'isReady', 'signed'];
const IMAGE = /thumb|poster|cover|image/i;

export function imageOf(value: unknown): Unchecked | undefined {
  if (typeof value === 'string') {
    return isAddress(value.trim()) ? { thumbnailLoc: value } : undefined;
  }
  const file = recordsIn(value).find(({ mime }) => String(mime).startsWith('image/'));
  return file && { thumbnailLoc: file.url, ...factsOf('thumbnailLoc', file as Partial<Asset>) };
}

function videoOfFile(file: Values): Unchecked[] {
  if (!String(file.mime).startsWith('video/') && !videoOfLink(String(file.url))) return [];
  const title =
    file.caption || String(file.name ?? fileNameOf(String(file.url))).replace(/\.\w+$/, '');
  return [{ contentLoc: file.url, ...factsOf('contentLoc', file as Partial<Asset>), title }];
}

/** An asset of the Mux video uploader. */
function searchMuxAsset(
  { playback_id: id, isReady, signed, duration, title }: Values,
  contents: Contents
): void {
  if (signed) contents.problems.push({ field: 'playerLoc', code: 'signedPlayback' });
  else if (!id || isReady === false) {
    contents.problems.push({ field: 'playerLoc', code: 'notReady', values: { provider: 'Mux' } });
  } else contents.videos.push({ playerLoc: `https://player.mux.com/${id}`, duration, title });
}

function searchHtml({ path, isSearched }: Part, html: string, contents: Contents): void {
  const { videos, images } = embedsIn(html);
  if (isSearched) contents.videos = contents.videos.concat(videos);
  contents.images.push(...images.slice(0, 1).map((thumbnailLoc) => ({ thumbnailLoc })));
  contents.texts.push(() => startOfHtml(html));
  if (isSearched && html.length >= LONGEST_TEXT) {
    contents.problems.push({
      field: 'contentLoc',
      code: 'textTooLong',
      values: { attribute: path, limit: LONGEST_TEXT },
    });
  }
}

function videosOf({ type }: Part, value: unknown): Unchecked[] {
  if (type === 'media') return recordsIn(value).flatMap(videoOfFile);
  if (type === 'json') return videosInJson(value);
  return typeof value === 'string' ? [videoOfLink(value) ?? []].flat() : [];
}

function search(parts: Part[], record: Values, contents: Contents, isEntry = false): void {
  if (OF_MUX.every((own) => parts.some(({ name, isSearched }) => name === own && isSearched))) {
    return searchMuxAsset(record, contents);
  }
  const own: Unchecked[] = [];
  let poster: Unchecked | undefined;
  for (const part of parts) {
    const { name, type, inner } = part;
    const value = record[name];
    if (!value) continue;
    if (inner) {
      for (const item of recordsIn(value)) {
        search(inner[String(item.__component)] ?? Object.values(inner)[0], item, contents);
      }
      continue;
    }
    if (SUMMARY.test(name) && type !== 'json' && (isEntry || /^meta/i.test(name))) {
      contents.summaries[isEntry ? 'unshift' : 'push'](() => startOf(part, value));
    }
    const html = toHtml(part, value, LONGEST_TEXT);
    if (html !== undefined) {
      searchHtml(part, html, contents);
      continue;
    }
    const videos = videosOf(part, value);
    if (part.isSearched) videos.forEach((video) => own.push(video));
    const image =
      type === 'media' || (!videos.length && IMAGE.test(name)) ? imageOf(value) : undefined;
    if (image) contents.images.push(image);
    poster ??= image;
    if (type === 'text' && !isAddress(String(value).trim())) {
      contents.texts.push(() => startOf(part, value));
    }
  }
  // A component or related entry that holds one video describes it.
  const title = record.title || record.name;
  const about = !isEntry &&
    own.length === 1 && { ...poster, ...(typeof title === 'string' && { title }) };
  contents.videos = contents.videos.concat(own.map((video) => ({ ...video, ...about })));
}

export function contentsOf(parts: Part[], entry: Values): Contents {
  const contents: Contents = { videos: [], images: [], summaries: [], texts: [], problems: [] };
  search(parts, entry, contents, true);
  return contents;
}
