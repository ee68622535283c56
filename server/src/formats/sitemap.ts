import type { Video } from '../shared/video/types';
import { documentFrame, element, NAMESPACES, textElement, w3cDate } from './xml';

const url = element('url');
const sitemap = element('sitemap');
const loc = textElement('loc');
const lastmod = textElement('lastmod');
const videoElement = element('video:video');
const thumbnailLoc = textElement('video:thumbnail_loc');
const title = textElement('video:title');
const description = textElement('video:description');
const contentLoc = textElement('video:content_loc');
const playerLoc = textElement('video:player_loc');
const duration = textElement('video:duration');
const expirationDate = textElement('video:expiration_date');
const rating = textElement('video:rating');
const viewCount = textElement('video:view_count');
const publicationDate = textElement('video:publication_date');
const tag = textElement('video:tag');
const familyFriendly = textElement('video:family_friendly');
const restriction = textElement('video:restriction');
const requiresSubscription = textElement('video:requires_subscription');
const uploader = textElement('video:uploader');
const platform = textElement('video:platform');
const live = textElement('video:live');

const yesNo = (value: boolean | undefined): string | undefined =>
  value === undefined ? undefined : value ? 'yes' : 'no';

/** The order is the XSD's, which Google's own reference does not follow. */
export const sitemapVideo = (video: Video): string =>
  videoElement(
    thumbnailLoc(video.thumbnailLoc) +
      title(video.title) +
      description(video.description) +
      contentLoc(video.contentLoc) +
      playerLoc(video.playerLoc) +
      duration(video.duration) +
      expirationDate(w3cDate(video.expirationDate)) +
      rating(video.rating) +
      viewCount(video.viewCount) +
      publicationDate(w3cDate(video.publicationDate)) +
      (video.tags?.map((name) => tag(name)).join('') ?? '') +
      familyFriendly(yesNo(video.familyFriendly)) +
      restriction(video.restriction?.countries.join(' '), {
        relationship: video.restriction?.relationship,
      }) +
      requiresSubscription(yesNo(video.requiresSubscription)) +
      uploader(video.uploader, { info: video.uploaderInfo }) +
      platform(video.platform?.platforms.join(' '), {
        relationship: video.platform?.relationship,
      }) +
      live(yesNo(video.live))
  );

export const sitemapUrl = (page: string, videosMarkup: string): string =>
  `${url(loc(page) + videosMarkup)}\n`;

export const URLSET = documentFrame('urlset', {
  xmlns: NAMESPACES.sitemap,
  'xmlns:video': NAMESPACES.video,
});

const INDEX = documentFrame('sitemapindex', { xmlns: NAMESPACES.sitemap });

export const sitemapIndex = (files: { url: string; lastPublished: number }[]): string =>
  INDEX.head +
  files
    .map((file) => `${sitemap(loc(file.url) + lastmod(w3cDate(file.lastPublished)))}\n`)
    .join('') +
  INDEX.tail;
