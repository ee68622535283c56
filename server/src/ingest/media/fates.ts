import type { App } from '../../settings';
import {
  ASSET_FIELDS,
  assetKeyOf,
  factsOf,
  fileNameOf,
  isUnset,
  withoutQuery,
  withoutSignature,
} from '../../shared';
import type { Asset, AssetField, Bases, Problem, Unchecked } from '../../shared';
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

function follow(field: AssetField, url: string, fate: Fate, forgetsOld: boolean): Unchecked {
  const { was, before = [], now, isReplaced } = fate;
  // With a player left, the video itself is as long and as large as it was.
  if (!now) {
    return {
      [field]: null,
      ...(field === 'contentLoc' ? { mimeType: null, fileSize: null } : factsOf(field, {})),
    };
  }
  if (!isUnaltered(url, fate)) return {};
  const facts = { ...factsOf(field, now), ...(field === 'contentLoc' && { duration: null }) };
  const kept = Object.entries(facts).filter(
    ([, value]) => value !== null || (forgetsOld && isReplaced)
  );
  const hasMoved =
    [...before, was].some((old) => old !== now.url) && !withoutQuery(url).endsWith(now.url);
  return { ...Object.fromEntries(kept), ...(hasMoved && { [field]: now.url }) };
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
    ASSET_FIELDS.filter((field) => !isUnset(values[field])).map((field) => {
      const url = String(values[field]).trim();
      return { field, url, subject: subjectOfAsset(url, settings.bases) };
    })
  );
  const fates = await readFacts<Fate>(
    strapi,
    assets.flat().map(({ subject }) => subject)
  );
  return assets.map((own) => {
    const followed: Followed = { changes: {}, causes: [] };
    for (const { field, url, subject } of own) {
      const fate = fates.get(subject);
      if (!fate) continue;
      Object.assign(followed.changes, follow(field, url, fate, forgetsOld(subject)));
      if (!fate.now) {
        followed.causes.push({ field, code: 'fileDeleted', values: { name: fileNameOf(url) } });
      }
    }
    return followed;
  });
}
