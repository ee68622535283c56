import {
  asJson,
  childrenOf,
  isRecord,
  isUnset,
  LIMITS,
  oneOf,
  parseDecimal,
  PRICE_TYPES,
  readJson,
  splitList,
  textOf,
  toNumber,
  Unreadable,
  Violation,
} from '../video';
import type { Element, Price, Video } from '../video';
import { BOOLEAN, noteDecimalComma, sitemapTag, yesNo } from './kinds';
import type { FieldSpec, Xml } from './spec';

const CURRENCIES: ReadonlySet<string> = new Set(Intl.supportedValuesOf('currency'));

function readPrice(row: Record<string, unknown>, index: number): Price | Violation {
  const values = { position: index + 1 };
  const type = oneOf(PRICE_TYPES, row.type);
  if (!type) return new Violation('priceType', values);
  const unpriced = type === 'subscription' && isUnset(row.amount);
  if (unpriced && isUnset(row.currency)) return { type };
  const currency = String(row.currency).trim().toUpperCase();
  if (!CURRENCIES.has(currency)) return new Violation('priceCurrency', values);
  if (unpriced) return { type, currency };
  const amount = toNumber(row.amount);
  return amount > 0 && amount <= Number.MAX_SAFE_INTEGER
    ? { type, currency, amount }
    : new Violation('priceAmount', values);
}

const rule = readJson<Price[]>((value) => {
  if (!Array.isArray(value) || !value.every(isRecord) || value.length > LIMITS.prices) {
    return new Violation('notPrices', { limit: LIMITS.prices });
  }
  const prices = value.map(readPrice);
  const violation = prices.find((price) => price instanceof Violation);
  return violation ?? (prices.length ? (prices as Price[]) : undefined);
});

/** Such as `rent 1.99 EUR; subscription`. With no type a price is a purchase, as in a sitemap. */
function fromText(text: string, mayGroupWithDots?: boolean): unknown {
  const prices = splitList(text, /[;|\n]/).map((price) => {
    const words = splitList(price, /[\s:]+/);
    const take = (fits: (word: string) => unknown): string | undefined => {
      const at = words.findIndex(fits);
      return at < 0 ? undefined : words.splice(at, 1)[0];
    };
    const type = take((word) => oneOf(PRICE_TYPES, word));
    const currency = take((word) => /^[a-z]{3}$/i.test(word));
    const amount = words.length ? parseDecimal(words.join(' '), mayGroupWithDots) : undefined;
    if (amount instanceof Unreadable) return amount;
    return { type: type?.toLowerCase() ?? 'purchase', currency: currency?.toUpperCase(), amount };
  });
  return asJson(text) ?? prices.find((price) => price instanceof Unreadable) ?? prices;
}

const pricesText = (prices: Element[]): string =>
  prices
    .map((price) => {
      const { type = '', currency = '', price: amount = textOf(price) ?? '' } = price.attributes;
      // "own" is an older name for a purchase.
      return `${type.replace(/^own$/i, 'purchase')} ${amount} ${currency}`;
    })
    .join(';');

const isSubscription = ({ attributes }: Element): boolean => attributes.type === 'subscription';

/** A subscription with no amount says only that one is required. */
const isPrice = (price: Element): unknown =>
  !isSubscription(price) || price.attributes.price || price.attributes.currency;

/** A required subscription is written as one more price, unless one of the prices is it. */
function writePrices(
  xml: Xml,
  { prices: given = [], requiresSubscription: isRequired }: Video
): string {
  const isImplied = isRequired && !given.some(({ type }) => type === 'subscription');
  const all: Price[] = isImplied ? [...given, { type: 'subscription' }] : given;
  return all
    .map(({ type, amount, currency }) =>
      xml.element('media:price', '', { type, price: amount, currency })
    )
    .join('');
}

export const prices: FieldSpec<Price[]> = {
  input: 'prices',
  label: 'Prices',
  hint: 'For mRSS. A free video has none.',
  rule,
  headers: ['price'],
  example: 'rent 1.99 EUR; purchase 9.99 EUR',
  fromText,
  toText: (all) =>
    all
      .map(({ type, amount, currency }) => [type, amount, currency].filter(Boolean).join(' '))
      .join('; '),
  mend(given, mending) {
    noteDecimalComma(mending);
    return given;
  },
  // Google has retired the tag, so it is only read.
  sitemap: { read: (video) => pricesText(childrenOf(video, 'video:price')) },
  mrss: {
    read: ({ all }) => pricesText(all('media:price').filter(isPrice)),
    content: (_, xml, video) => writePrices(xml, video),
  },
  jsonLd: null,
};

export const requiresSubscription: FieldSpec<boolean> = {
  ...BOOLEAN,
  label: 'Requires subscription',
  sitemap: sitemapTag('video:requires_subscription', yesNo),
  mrss: {
    read: ({ all }) => (all('media:price').some(isSubscription) ? 'yes' : undefined),
    content: (_, xml, video) => (video.prices ? '' : writePrices(xml, video)),
  },
  jsonLd: (requiresSubscription) => ({ requiresSubscription }),
};
