import { facetsOfFilter, facetToken } from '../catalogue/facets';
import type { Settings } from '../settings';
import { ANY_SITE, hostOf } from '../shared';
import { nameOf, type Range } from './ranges';

export interface Feed {
  /** Empty for the main feed. */
  name: string;
  /** A video needs every one of these to be in the feed. */
  facets: string[];
  /** The same in SQL; empty when there are none. */
  condition: string;
  /** Used instead while rows of format 1 may be left. It also matches those, and is slower. */
  looseCondition?: string;
}

export const MAIN_FEED: Feed = { name: '', facets: [], condition: '' };

// Tokens are hashes, safe to write out, and a partial index is used only for a literal.
const has = (facet: string): string => `facets like '%${facetToken(facet)}%'`;

export function feedsOf({ bases, feeds }: Settings, mayHaveOldRows: boolean): Feed[] {
  const [site] = facetsOfFilter({ host: bases.siteUrl && hostOf(bases.siteUrl) });
  // A page that is a path is stored as on ANY_SITE. In format 1 it is on the siteUrl of its day.
  const [anySite] = facetsOfFilter({ host: hostOf(ANY_SITE) });
  const named = Object.entries(feeds).map(([name, filter]) => {
    const facets = facetsOfFilter(filter);
    const all = (isPath: string): string =>
      facets
        .map((facet) => (facet === site ? `(${has(facet)} or ${isPath})` : has(facet)))
        .join(' and ');
    // Format 1 gave no facets to a row that lacked a base URL.
    const loose = `(${all("loc not like 'http%'")} or facets = '')`;
    return {
      name,
      facets,
      condition: all(has(anySite)),
      looseCondition: facets.length && mayHaveOldRows ? loose : undefined,
    };
  });
  return [MAIN_FEED, ...named];
}

const stemOf = ({ name }: Feed): string => (name ? `/video-${name}` : '/video');

export const sitemapPath = (feed: Feed, part?: Range | string): string =>
  `${stemOf(feed)}-sitemap${part ? `-${typeof part === 'string' ? part : nameOf(part)}` : ''}.xml`;

export const mrssPath = (feed: Feed): string => `${stemOf(feed)}-mrss.xml`;
