import type { Core } from '@strapi/strapi';
import { isShownSql } from '../catalogue/audience';
import { facetsOfFilter, facetToken } from '../catalogue/facets';
import { beforeQuery } from '../db/dialect';
import type { App } from '../settings';
import { ANY_SITE, hostOf, PLAYLISTS, type FeedFilter, type NamedFeed } from '../shared';
import { filterOf } from './filter';
import { nameOf, type Range } from './ranges';

export interface Feed {
  /** Empty for the main feed. */
  name: string;
  options: NamedFeed;
  filter: FeedFilter;
  /** The filter in SQL; empty when there is none. */
  condition: string;
  /** The part of it that needs only the `facets` column. */
  facetCondition: string;
  /** Used instead while rows of format 1 may be left. It also matches those, and is slower. */
  looseCondition?: string;
}

export const MAIN_FEED: Feed = {
  name: '',
  options: {},
  filter: {},
  condition: '',
  facetCondition: '',
};

// Tokens are hashes, safe to write out, and a partial index is used only for a literal.
const has = (facet: string): string => `facets like '%${facetToken(facet)}%'`;
const anyOf = (conditions: string[]): string =>
  conditions.length > 1 ? `(${conditions.join(' or ')})` : conditions[0];
const allOf = (conditions: (string | false | undefined)[]): string =>
  conditions.filter(Boolean).join(' and ');

function hasWholeFileSql(strapi: Core.Strapi): string {
  const noPlaylist = PLAYLISTS.map(
    (extension) => `lower(${beforeQuery(strapi, 'content_loc')}) not like '%.${extension}'`
  );
  return anyOf(["download_loc <> ''", `(${allOf(["content_loc <> ''", ...noPlaylist])})`]);
}

const ofColumns = (strapi: Core.Strapi, { country, download }: FeedFilter): string =>
  allOf([
    country && isShownSql(strapi, 'restriction', country),
    download && hasWholeFileSql(strapi),
  ]);

export function feedsOf(
  { strapi, settings: { bases, feeds } }: App,
  mayHaveOldRows: boolean
): Feed[] {
  const [site] = facetsOfFilter({ host: bases.siteUrl && hostOf(bases.siteUrl) }).flat();
  // A page that is a path is stored as on ANY_SITE. In format 1 it is on the siteUrl of its day.
  const [anySite] = facetsOfFilter({ host: hostOf(ANY_SITE) }).flat();
  const named = Object.entries(feeds).map(([name, options]): Feed => {
    const filter = filterOf(options);
    const ofFacets = (isPath: string): string =>
      allOf(
        facetsOfFilter(filter).map((group) =>
          anyOf(group.flatMap((facet) => (facet === site ? [has(facet), isPath] : has(facet))))
        )
      );
    const facetCondition = ofFacets(has(anySite));
    // Format 1 gave no facets to a row that lacked a base URL.
    const loose = `(${ofFacets("loc not like 'http%'")} or facets = '')`;
    return {
      name,
      options,
      filter,
      facetCondition,
      condition: allOf([facetCondition, ofColumns(strapi, filter)]),
      looseCondition:
        facetCondition && mayHaveOldRows ? allOf([loose, ofColumns(strapi, filter)]) : undefined,
    };
  });
  return [MAIN_FEED, ...named];
}

export const hasMrss = ({ settings }: App, feed: Feed): boolean =>
  Boolean(feed.name) || settings.mrss.enabled;

const stemOf = ({ name }: Feed): string => (name ? `/video-${name}` : '/video');

export const sitemapPath = (feed: Feed, part?: Range | string): string =>
  `${stemOf(feed)}-sitemap${part ? `-${typeof part === 'string' ? part : nameOf(part)}` : ''}.xml`;

export const mrssPath = (feed: Feed): string => `${stemOf(feed)}-mrss.xml`;
