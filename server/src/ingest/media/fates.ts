import type { App } from '../../settings';
import {
  ASSET_FIELDS,
  assetKeyOf,
  factsOf,
  fileNameOf,
  MEDIA_FIELDS,
  withUrls,
  withoutQuery,
  withoutSignature,
} from '../../shared';
import type { Asset, AssetField, Bases, Field, Problem, Unchecked } from '../../shared';
import { readFacts, toSubject } from '../facts';

/** What became of an asset. With no `now`, it was deleted. */
export interface Fate {
  was: string;
  /** The URLs that it had before that. */
  before?: string[];
  now?: Asset;
  /** Whether it has other bytes, and not only another URL. */
  isReplaced?: boolean;
}

export const subjectOfAsset = (url: string, bases: Bases): string =>
  toSubject(`asset ${assetKeyOf(url, bases)}`);

export interface Followed {
  /** Null empties a field. */
  changes: Unchecked;
  causes: Problem[];
}

/** A URL with a query or a path of its own may be a resized copy, of which the library knows nothing. */
function isUnaltered(url: string, { was, before = [], now }: Fate): boolean {
  const bare = withoutSignature(url).replace(/\?updatedAt=[^&]*$/, '');
  return [...before, was, now?.url ?? was].some((own) =>
    bare.endsWith(own.replace(/^\w+:\/\/[^/]*/, ''))
  );
}

/** Null once the file is deleted. */
function urlAfter(url: string, fate: Fate): string | null {
  const { was, before = [], now } = fate;
  if (!now) return null;
  const hasMoved =
    [...before, was].some((old) => old !== now.url) && !withoutQuery(url).endsWith(now.url);
  return hasMoved && isUnaltered(url, fate) ? now.url : url;
}

function factsAfter(field: AssetField, url: string, fate: Fate, forgetsOld: boolean): Unchecked {
  const { now, isReplaced } = fate;
  // With a player left, the video itself is as long and as large as it was.
  if (!now) return field === 'contentLoc' ? { mimeType: null, fileSize: null } : factsOf(field, {});
  if (!isUnaltered(url, fate)) return {};
  const facts = { ...factsOf(field, now), ...(field === 'contentLoc' && { duration: null }) };
  const kept = Object.entries(facts).filter(
    ([, value]) => value !== null || (forgetsOld && isReplaced)
  );
  return Object.fromEntries(kept);
}

function urlsIn(field: Field, stored: unknown): string[] {
  const urls: string[] = [];
  withUrls(field, stored, (url) => (urls.push(url.trim()), url));
  return urls;
}

/**
 * For each video, what its files' fates change in it. `forgetsOld` empties what was true of a
 * replaced file, and the library does not know of the new one.
 */
export async function followFates(
  { strapi, settings }: App,
  videos: Unchecked[],
  forgetsOld: (subject: string) => boolean = () => false
): Promise<Followed[]> {
  const assets = videos.map((values) =>
    MEDIA_FIELDS.flatMap((field) =>
      urlsIn(field, values[field]).map((url) => ({
        field,
        url,
        subject: subjectOfAsset(url, settings.bases),
      }))
    )
  );
  const fates = await readFacts<Fate>(
    strapi,
    assets.flat().map(({ subject }) => subject)
  );
  return assets.map((own, at) => {
    const followed: Followed = { changes: {}, causes: [] };
    for (const { field, url, subject } of own) {
      const fate = fates.get(subject);
      if (!fate) continue;
      const { changes } = followed;
      const after = urlAfter(url, fate);
      if (after !== url) {
        changes[field] = withUrls(field, changes[field] ?? videos[at][field], (other) =>
          other.trim() === url ? after : other
        );
      }
      const described = ASSET_FIELDS.find((name) => name === field);
      if (described) Object.assign(changes, factsAfter(described, url, fate, forgetsOld(subject)));
      if (!fate.now) {
        followed.causes.push({ field, code: 'fileDeleted', values: { name: fileNameOf(url) } });
      }
    }
    return followed;
  });
}
