import { extensionOf } from './file-types';
import { linkPattern, recognise, YOUTUBE } from './providers';
import type { Bases } from './types';
import { isSigned, withoutFragment } from './urls';

/* Pages of providers and of file shares. None is a file, and only some have a player. */

const WATCH_SITES = [
  '(?:[\\w-]+\\.)*(?:youtube(?:-nocookie)?\\.com|youtu\\.be)\\.?[:/]',
  // The player hosts of Vimeo and Dailymotion also serve real files.
  '(?:www\\.)?vimeo\\.com\\.?[:/]|player\\.vimeo\\.com/video/',
  '(?:www\\.|geo\\.)?dailymotion\\.com/(?!cdn/)|dai\\.ly/',
  '[\\w-]+\\.(?:wistia\\.com|wi\\.st)/(?:medias|m|s|projects|channels?)/[\\w/-]*(?:[?#]|$)',
  '(?:\\w+\\.mediadelivery\\.net|video\\.bunnycdn\\.com)/play/',
  'drive\\.google\\.com/(?:file|open|drive)\\b',
  '(?:www\\.)?dropbox\\.com/(?:s|sh|scl)/(?!.*[?&](?:raw|dl)=1)',
];
const WATCH_SITE = new RegExp(`^\\w+://(?:${WATCH_SITES.join('|')})`);

/** Whether a resolved URL is such a page. */
export const isWatchSite = (url: string): boolean => WATCH_SITE.test(url);

/** Whether a page is a provider's, and so not the user's to list. */
export const isProviderPage = (url: string): boolean => isWatchSite(url) || Boolean(recognise(url));

/** Pages that have a player, though no provider tells of one video there. */
const OTHER_PLAYERS: [RegExp, (...parts: string[]) => string][] = [
  [
    linkPattern(`${YOUTUBE}/(?:playlist|watch)/?\\?(?:.*&)?list=([\\w-]+)`),
    (list) => `https://www.youtube.com/embed/videoseries?list=${list}`,
  ],
  [
    linkPattern(`${YOUTUBE}/channel/([\\w-]+)/live\\b`),
    (channel) => `https://www.youtube.com/embed/live_stream?channel=${channel}`,
  ],
  [
    linkPattern('(?:www\\.)?vimeo\\.com/((?:event|showcase)/\\d+)(/[\\da-f]{6,})?/?(?:[?#]|$)'),
    (path, hash = '') => `https://vimeo.com/${path}/embed${hash}`,
  ],
  [
    linkPattern('drive\\.google\\.com/(?:file/(?:u/\\d+/)?d/|open\\?(?:.*&)?id=)([\\w-]+)'),
    (id) => `https://drive.google.com/file/d/${id}/preview`,
  ],
];

const IS_PLAYER =
  /^\w+:\/\/(?:[^/]+\/(?:(?:event|showcase|album)\/\d+\/embed\b|embed[/?])|geo\.dailymotion\.com\/player)/;

/** The player of a provider's page, if it has one. A signature goes along. */
export function embedUrlOf(url: string): string | undefined {
  const player = recognise(url)?.fields.playerLoc;
  if (player) {
    const query = isSigned(url) && !player.includes('?') && /\?.*/.exec(withoutFragment(url));
    return query ? player + query[0] : player;
  }
  if (!isWatchSite(url)) return undefined;
  for (const [pattern, toPlayer] of OTHER_PLAYERS) {
    const parts = pattern.exec(url.replace(/^\w+:\/\//, ''));
    if (parts) return toPlayer(...parts.slice(1));
  }
  return IS_PLAYER.test(url) ? url : undefined;
}

const BARE_DAILYMOTION = 'https://geo.dailymotion.com/player.html?';

/** Dailymotion may refuse to play in an embed that names none of the account's players. */
export const lacksPlayerId = (url: string): boolean => url.startsWith(BARE_DAILYMOTION);

export const withPlayerId = (url: string, { dailymotionPlayer: id }: Bases): string =>
  id && lacksPlayerId(url) ? url.replace('/player.html', `/player/${id}.html`) : url;

/** Dropbox's share link of a file gives a page, unless it asks for the file itself. */
export function toDirectUrl(url: string): string {
  if (!/^https:\/\/(?:www\.)?dropbox\.com\//.test(url) || !isWatchSite(url) || !extensionOf(url)) {
    return url;
  }
  const direct = new URL(url);
  direct.searchParams.delete('dl');
  direct.searchParams.set('raw', '1');
  return direct.href;
}
