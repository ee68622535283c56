import {
  embedUrlOf,
  isWatchSite,
  lacksPlayerId,
  quoted,
  recognise,
  Violation,
  withoutFragment,
  withPlayerId,
  type Bases,
} from '../video';
import { mendUrl, sitemapTag, urlKind } from './kinds';
import { pageOf, refusePage } from './page';
import type { FeedItem, FieldSpec, Mending } from './spec';

const UNLISTED = /^https?:\/\/player\.vimeo\.com\/.*[?&]h=/;
// An id has 11 characters, but the one in Google's own example has 8.
const YOUTUBE_ID = { length: 11, shortest: 8 };

/** Many feeds give the page as `media:player`, and the real player as `media:embed`. */
export function playerOf({ all, element }: Pick<FeedItem, 'all' | 'element'>): string | undefined {
  const player = all('media:player')[0]?.attributes.url;
  const embed = all('media:embed', ({ attributes }) => !/\.swf\b/i.test(attributes.url ?? ''));
  return (player === pageOf(element) ? undefined : player) ?? embed[0]?.attributes.url ?? player;
}

function whyNoPlayer(url: string, { values, note }: Mending): string | undefined {
  const known = recognise(url);
  if (known?.id === 'youtube' && known.videoId.length !== YOUTUBE_ID.length) {
    if (known.videoId.length < YOUTUBE_ID.shortest) return 'has no id of a YouTube video';
    note(`Check ${quoted(url)}: the id of a YouTube video has ${YOUTUBE_ID.length} characters.`);
  }
  if (known) return undefined;
  if (isWatchSite(url) && !embedUrlOf(url)) return 'is a page that cannot be embedded';
  return values.contentLoc && withoutFragment(url) === values.loc ? 'is the page' : undefined;
}

function requirePlayer(url: string, bases: Bases): string | Violation {
  if (!isWatchSite(url)) return url;
  const player = embedUrlOf(url);
  return player ? withPlayerId(player, bases) : new Violation('playerIsPage');
}

export const playerLoc: FieldSpec<string> = {
  ...urlKind('siteUrl', 'player', requirePlayer),
  label: 'Player URL',
  hint: 'The address of the embedded player. A YouTube or Vimeo link works too.',
  conflict: (video) => refusePage(video.playerLoc, video),
  warn(url) {
    if (lacksPlayerId(url)) return new Violation('noPlayerId');
    return UNLISTED.test(url) ? new Violation('unlisted') : undefined;
  },
  headers: ['player', 'embed url', 'embed link', 'youtube url', 'youtube link', 'vimeo url'],
  mend(typed, mending) {
    const url = mendUrl(typed, mending);
    const why = typeof url === 'string' && whyNoPlayer(url, mending);
    if (why) mending.note(`Left empty: ${quoted(url)} ${why}.`);
    return why ? undefined : url;
  },
  sitemap: sitemapTag('video:player_loc'),
  mrss: { read: playerOf, content: (url, xml) => xml.element('media:player', '', { url }) },
  jsonLd: (embedUrl) => ({ embedUrl }),
  openGraph: (url, video) =>
    video.contentLoc ? {} : { 'og:video': url, 'og:video:type': 'text/html' },
};
