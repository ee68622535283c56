import { keyHashesFor, keyOf, placeOf, type Place } from '../../catalogue/keys';
import { toDocumentId } from '../../catalogue/table';
import {
  ANY_SITE,
  dropForbidden,
  isProviderPage,
  quoted,
  recognise,
  type Bases,
} from '../../shared';
import { hashToText } from '../../util/hash';
import { refusalOf } from '../decision';
import { gap, remark, unreadableFile, type Found } from '../files/found';
import { toCandidate } from '../mend';
import type { Candidate, RawVideo, Remark } from '../types';
import { keysOf, type Keys } from './ledger';

/** All that is needed to tell which video a row is. */
export interface Sought {
  /** Its place among the run's videos. */
  at: number;
  locale: string;
  /** Its id, where that could be one that we gave. */
  id?: string;
  /** The hash of any id. */
  item?: string;
  isExported?: boolean;
  place: Place;
  keyHashes: number[];
  keys: Keys;
  /** The document id that it gets as a new video. */
  ownId: string;
}

export interface ListRow {
  candidate: Candidate;
  sought: Sought;
}

/** What is reported, but not imported. With an outcome, it counts as a video that was found. */
export interface Aside {
  problem: Remark;
  outcome?: 'unchanged' | 'skipped';
  title?: string;
  locale?: string;
  isGap?: boolean;
}

export interface RowOptions {
  bases: Bases;
  locale: string;
  locales: string[];
  page?: string;
  /** Why the user may not import into a locale, if they may not. */
  refusalIn?(locale: string): string | undefined;
}

const OUR_ID = /^[\w-]{1,255}(?::[\w-]{1,35})?$/;

/** Puts the user's page in place of the platform's, which may be all that tells of the player. */
function withOwnPage(raw: RawVideo, pattern: string, locale: string): RawVideo {
  const { loc, contentLoc, playerLoc } = raw.text;
  const [known] = [playerLoc, contentLoc, loc].flatMap(
    (url) => recognise(String(url).trim()) ?? []
  );
  const id = known?.videoId ?? (raw.id && dropForbidden(raw.id));
  const page =
    id &&
    pattern.replace(/:(id|locale)\b/g, (_, name) =>
      encodeURIComponent(name === 'id' ? id : locale)
    );
  const isOnlyLink = !contentLoc && !playerLoc && isProviderPage(String(loc));
  return {
    ...raw,
    text: { ...raw.text, loc: undefined, ...(isOnlyLink && { playerLoc: loc }) },
    page,
    doubt: page ? raw.doubt : 'This item has no id to put in the page pattern.',
  };
}

export function seek(candidate: Candidate, at: number, locale: string, bases: Bases): Sought {
  const { values, id, exported } = candidate;
  const place = placeOf(values, bases);
  // As in format 1, whose videos are found again by it.
  const name = `import ${locale} ${keyOf({ ...place, media: place.url }).replaceAll(ANY_SITE, '')}`;
  return {
    at,
    locale,
    id: OUR_ID.test(id ?? '') ? id : undefined,
    item: id && hashToText(id, 12),
    isExported: exported && true,
    place,
    keyHashes: keyHashesFor(place, bases),
    keys: keysOf(values),
    ownId: toDocumentId(name),
  };
}

/** Turns what the readers find into the rows of one run. */
export function createRowReader({
  bases,
  page,
  locales,
  ...options
}: RowOptions): (found: Found) => ListRow | Aside {
  const seen = new Set<string>();
  const codes = new Map(locales.map((code) => [code.toLowerCase(), code]));

  function toRow(raw: RawVideo): ListRow | Aside {
    const locale = raw.locale
      ? codes.get(raw.locale.toLowerCase().replace('_', '-'))
      : options.locale;
    const given = page && locale && !raw.exported ? withOwnPage(raw, page, locale) : raw;
    const candidate = toCandidate(given, bases);
    const title = candidate.values.title as string | undefined;
    const refusal = locale
      ? options.refusalIn?.(locale)
      : `There is no locale ${quoted(raw.locale ?? '')}. Use one of: ${locales.join(', ')}.`;
    if (!locale || refusal) {
      return { problem: refusalOf(raw, `Skipped. ${refusal}`), outcome: 'skipped', title };
    }

    const sought = seek(candidate, seen.size, locale, bases);
    // A notice of removal, or an exported draft, may have little but its id.
    const apart = raw.withdrawn || raw.exported ? ` ${raw.withdrawn} ${raw.id}` : '';
    seen.add(hashToText(`${locale} ${keyOf(sought.place)}${apart}`, 12));
    if (seen.size > sought.at) return { candidate, sought };
    const repeat = remark(raw.where, 'Skipped: an earlier entry has the same page and video.');
    return { ...repeat, outcome: 'unchanged', title, locale };
  }

  return (found) => {
    if ('video' in found) return toRow(found.video);
    if ('problem' in found) return { problem: found.problem, isGap: found.isGap };
    if (found.kind === 'sitemap') {
      throw unreadableFile('this is a sitemap index, which holds no videos. Import it by its URL.');
    }
    return gap(
      'feed',
      'This is one page of a longer feed. To get the other pages, import it by its URL.'
    );
  };
}
