import { textOf, w3cDate, type Element } from '../video';
import { BOOLEAN, sitemapTag, yesNo } from './kinds';
import type { FieldSpec } from './spec';

const isSimple = ({ attributes }: Element): boolean =>
  (attributes.scheme ?? 'urn:simple') === 'urn:simple';

export const familyFriendly: FieldSpec<boolean> = {
  ...BOOLEAN,
  label: 'Family friendly',
  hint: 'If not, SafeSearch hides it.',
  // This tag is an audience, not the stars that "rating" means.
  headers: ['media:rating'],
  example: 'yes',
  sitemap: sitemapTag('video:family_friendly', yesNo),
  mrss: {
    read: ({ all }) => textOf(all('media:rating', isSimple)[0]),
    item: (isFriendly, xml) =>
      xml.text('media:rating', isFriendly ? 'nonadult' : 'adult', { scheme: 'urn:simple' }),
  },
  jsonLd: (isFamilyFriendly) => ({ isFamilyFriendly }),
};

export const live: FieldSpec<boolean> = {
  ...BOOLEAN,
  label: 'Live stream',
  sitemap: sitemapTag('video:live', yesNo),
  mrss: {
    read: ({ text }) => (text('dcterms:type') === 'live-video' ? 'yes' : undefined),
    item: (isLive, xml) => (isLive ? xml.text('dcterms:type', 'live-video') : ''),
  },
  // Google takes a broadcast only with its end, for which the expiration date is all we hold.
  jsonLd(isLiveBroadcast, { publicationDate = 0, expirationDate }) {
    if (!isLiveBroadcast || expirationDate === undefined) return undefined;
    const [startDate, endDate] = [publicationDate, expirationDate].map(w3cDate);
    return { publication: { '@type': 'BroadcastEvent', isLiveBroadcast, startDate, endDate } };
  },
};
