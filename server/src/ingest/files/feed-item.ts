import { UNKNOWN_FILE_TYPE } from '../../formats/mrss';
import { splitList } from '../../shared/video/text';
import type { RawVideo } from '../types';
import { best, isSurelyVideo, mayBeVideo, merit } from './renditions';
import { pricesText, ruleText } from './sitemap';
import { childOf, childrenOf, textOf, type Element } from './xml-elements';

const linksOf = (item: Element, rel: string): Element[] =>
  childrenOf(item, 'atom:link').filter(({ attributes }) => (attributes.rel ?? 'alternate') === rel);

function pageOf(item: Element): string | undefined {
  const guid = childOf(item, 'guid');
  const permalink = guid?.attributes.ispermalink !== 'false' && /^https?:/.test(textOf(guid) ?? '');
  return (
    textOf(childOf(item, 'link')) ??
    linksOf(item, 'alternate')[0]?.attributes.href ??
    (permalink ? textOf(guid) : undefined)
  );
}

const periodPart = (period: string | undefined, name: string): string | undefined =>
  new RegExp(`\\b${name}\\s*=\\s*([^;\\n]+)`, 'i').exec(period ?? '')?.[1];

/** The video of an RSS item or Atom entry, if it has one. `channel` holds what items inherit. */
export function videoOfItem(item: Element, channel: Element): RawVideo | undefined {
  const groups = childrenOf(item, 'media:group');
  const contents = [item, ...groups].flatMap((parent) => childrenOf(parent, 'media:content'));
  const enclosures = [...childrenOf(item, 'enclosure'), ...linksOf(item, 'enclosure')];
  const isVideo = [...contents, ...enclosures].some(isSurelyVideo) ? isSurelyVideo : mayBeVideo;
  const content = best(contents.filter(isVideo), merit);
  const enclosure = enclosures.find(isVideo);
  const ungrouped = childrenOf(item, 'media:content').filter(isVideo).length;
  const group = groups.find((parent) => content && parent.content.includes(content)) ?? groups[0];

  // A media element may stand at any level, and the deepest wins.
  const all = (name: string, fits: (element: Element) => unknown = Boolean): Element[] =>
    [content, group, item, channel]
      .map((level) => childrenOf(level, name).filter(fits))
      .find((found) => found.length) ?? [];
  const text = (...names: string[]): string | undefined =>
    names.map((name) => textOf(all(name, textOf)[0])).find(Boolean);

  const [player] = all('media:player');
  if (!content && !enclosure && (!player || contents.length)) return undefined;

  const file = content?.attributes.url ? content.attributes : (enclosure?.attributes ?? {});
  const contentLoc = file.url ?? file.href;
  const type = contentLoc ? file.type : content?.attributes.type;
  const thumbnail = best(
    all('media:thumbnail'),
    ({ attributes }) => Number(attributes.width) || 0
  )?.attributes;
  const [community] = all('media:community');
  const stars = childOf(community, 'media:starRating')?.attributes;
  const period = text('dcterms:valid');
  const start = periodPart(period, 'start');
  const status = all('media:status')[0]?.attributes.state ?? '';
  const prices = all('media:price');
  const isSubscription = ({ attributes }: Element): boolean => attributes.type === 'subscription';
  const keywords = text('media:keywords', 'itunes:keywords');
  const countries = all(
    'media:restriction',
    ({ attributes }) => (attributes.type ?? 'country') === 'country'
  );
  const restriction = ruleText(countries)
    .replace(/^(?:allow all|deny none)$/i, '')
    .replace(/^(?:deny all|allow none)$/i, 'allow');

  return {
    where: `line ${item.line}`,
    tags: keywords ? splitList(keywords, ',') : undefined,
    doubt: /^(?:deleted|blocked)$/i.test(status)
      ? `The feed marks this video as ${status}.`
      : undefined,
    remark:
      ungrouped > 1
        ? `This item has ${ungrouped} files. They were taken for one video, and the best was kept.`
        : undefined,
    bestRating: Number(stars?.max) || undefined,
    text: {
      loc: pageOf(item),
      title: text('media:title', 'title', 'atom:title'),
      description: text(
        'media:description',
        'description',
        'atom:summary',
        'atom:content',
        'itunes:summary'
      ),
      thumbnailLoc:
        thumbnail?.url ??
        all('itunes:image')[0]?.attributes.href ??
        contents.find(({ attributes }) => /^image/.test(attributes.medium ?? attributes.type ?? ''))
          ?.attributes.url,
      thumbnailWidth: thumbnail?.width,
      thumbnailHeight: thumbnail?.height,
      contentLoc,
      playerLoc: player?.attributes.url,
      mimeType: type === UNKNOWN_FILE_TYPE && !content?.attributes.type ? undefined : type,
      fileSize: content?.attributes.filesize ?? file.length,
      duration: content?.attributes.duration ?? text('itunes:duration'),
      width: content?.attributes.width,
      height: content?.attributes.height,
      publicationDate: start ?? text('pubDate', 'atom:published', 'dc:date'),
      // A period in another form is passed on, to be reported as unreadable.
      expirationDate: periodPart(period, 'end') ?? (start ? undefined : period),
      rating: stars?.count === '0' ? undefined : stars?.average,
      viewCount: childOf(community, 'media:statistics')?.attributes.views,
      familyFriendly: textOf(
        all(
          'media:rating',
          ({ attributes }) => (attributes.scheme ?? 'urn:simple') === 'urn:simple'
        )[0]
      ),
      restriction,
      requiresSubscription: prices.some(isSubscription) ? 'yes' : undefined,
      prices: pricesText(
        prices.filter(
          (price) => !isSubscription(price) || price.attributes.price || price.attributes.currency
        )
      ),
      uploader:
        textOf(
          all('media:credit', ({ attributes }) =>
            /^(?:author|uploader|owner)$/.test(attributes.role ?? '')
          )[0]
        ) ??
        textOf(childOf(childOf(item, 'atom:author'), 'atom:name')) ??
        text('dc:creator', 'itunes:author'),
      live: text('dcterms:type') === 'live-video' ? 'yes' : undefined,
      category: text('media:category', 'category'),
    },
  };
}
