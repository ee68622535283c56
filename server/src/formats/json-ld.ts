import type { VideoObject, WithContext } from 'schema-dts';

import { toIsoDuration } from '../shared/video/duration';
import type { Video } from '../shared/video/types';
import { w3cDate } from './xml';

/** `publishedAt` stands in for a missing publication date, which Google requires here. */
export function videoObject(video: Video, publishedAt: number): WithContext<VideoObject> {
  const { restriction, viewCount, duration, uploader } = video;
  const uploadDate = w3cDate(video.publicationDate ?? publishedAt);
  const expires = w3cDate(video.expirationDate);
  return {
    '@context': 'https://schema.org',
    '@type': 'VideoObject',
    name: video.title,
    description: video.description,
    thumbnailUrl: video.thumbnailLoc,
    uploadDate,
    url: video.loc,
    contentUrl: video.contentLoc,
    embedUrl: video.playerLoc,
    duration: duration === undefined ? undefined : toIsoDuration(duration),
    expires,
    interactionStatistic:
      viewCount === undefined
        ? undefined
        : {
            '@type': 'InteractionCounter',
            interactionType: { '@type': 'WatchAction' },
            userInteractionCount: viewCount,
          },
    regionsAllowed: restriction?.relationship === 'allow' ? restriction.countries : undefined,
    ineligibleRegion: restriction?.relationship === 'deny' ? restriction.countries : undefined,
    // Google takes a broadcast only with its end, for which the expiration date is all we hold.
    publication:
      video.live && expires
        ? {
            '@type': 'BroadcastEvent',
            isLiveBroadcast: true,
            startDate: uploadDate,
            endDate: expires,
          }
        : undefined,
    isFamilyFriendly: video.familyFriendly,
    requiresSubscription: video.requiresSubscription,
    author: uploader ? { '@type': 'Person', name: uploader, url: video.uploaderInfo } : undefined,
    keywords: video.tags,
    genre: video.category,
  };
}

/** JSON that is safe inside a script element. */
export const toScriptJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replaceAll('<', '\\u003c');
