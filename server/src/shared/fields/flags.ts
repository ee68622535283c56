import { textOf, type Element } from '../video';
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
