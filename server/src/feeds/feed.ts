import { facetsOfFilter, facetToken } from '../catalogue/facets';
import type { Settings } from '../settings';
import { nameOf, type Range } from './ranges';

export interface Feed {
  /** Empty for the main feed. */
  name: string;
  /** A video needs every one of these to be in the feed. */
  facets: string[];
  /** The same in SQL; empty when there are none. */
  condition: string;
}

export const MAIN_FEED: Feed = { name: '', facets: [], condition: '' };

export const feedsOf = (settings: Settings): Feed[] => [
  MAIN_FEED,
  ...Object.entries(settings.feeds).map(([name, filter]) => {
    const facets = facetsOfFilter(filter);
    // Tokens are hashes, safe to write out, and a partial index is used only for a literal.
    const condition = facets.map((facet) => `facets like '%${facetToken(facet)}%'`).join(' and ');
    return { name, facets, condition };
  }),
];

const stemOf = ({ name }: Feed): string => (name ? `/video-${name}` : '/video');

export const sitemapPath = (feed: Feed, part?: Range | string): string =>
  `${stemOf(feed)}-sitemap${part ? `-${typeof part === 'string' ? part : nameOf(part)}` : ''}.xml`;

export const mrssPath = (feed: Feed): string => `${stemOf(feed)}-mrss.xml`;
