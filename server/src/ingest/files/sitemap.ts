import type { RawVideo } from '../types';
import { childOf, childrenOf, textOf, type Element } from './xml-elements';

/** Rules that agree are joined. One that does not keeps its word, and so fails as no country would. */
export const ruleText = (rules: Element[]): string =>
  rules
    .map(
      ({ attributes: { relationship = '' } }, at) =>
        `${at && relationship === rules[0].attributes.relationship ? '' : relationship} ${textOf(rules[at]) ?? ''}`
    )
    .join(' ');

export const pricesText = (prices: Element[]): string =>
  prices
    .map((price) => {
      const { type = '', currency = '', price: amount = textOf(price) ?? '' } = price.attributes;
      // "own" is an older name for a purchase.
      return `${type.replace(/^own$/i, 'purchase')} ${amount} ${currency}`;
    })
    .join(';');

/** The videos of one `<url>`, in whatever order their tags stand. */
export function videosOfUrl(url: Element): RawVideo[] {
  const loc = textOf(childOf(url, 'loc'));
  return childrenOf(url, 'video:video').map((video) => {
    const tag = (name: string): Element | undefined => childOf(video, `video:${name}`);
    const text = (name: string): string | undefined => textOf(tag(name));
    return {
      where: `line ${video.line}`,
      tags: childrenOf(video, 'video:tag').flatMap((element) => textOf(element) ?? []),
      text: {
        loc,
        title: text('title'),
        description: text('description'),
        thumbnailLoc: text('thumbnail_loc'),
        contentLoc: text('content_loc'),
        playerLoc: text('player_loc'),
        duration: text('duration'),
        publicationDate: text('publication_date'),
        expirationDate: text('expiration_date'),
        rating: text('rating'),
        viewCount: text('view_count'),
        familyFriendly: text('family_friendly'),
        restriction: ruleText(childrenOf(video, 'video:restriction')),
        platform: ruleText(childrenOf(video, 'video:platform')),
        requiresSubscription: text('requires_subscription'),
        uploader: text('uploader'),
        uploaderInfo: tag('uploader')?.attributes.info,
        live: text('live'),
        category: text('category'),
        prices: pricesText(childrenOf(video, 'video:price')),
      },
    };
  });
}
