import { childOf, LIMITS, parseUrl, textOf, type Element } from '../../shared';
import type { RawVideo } from '../types';
import { videoOfItem } from './feed-item';
import { remark, unreadableFile, type Found } from './found';
import { videosOfUrl } from './sitemap';
import { topElementsIn } from './xml-elements';

const ROOTS = ['urlset', 'sitemapindex', 'rss', 'atom:feed'];
// A channel's title or thumbnail is not its videos'; its rules are.
const INHERITED = ['media:restriction', 'media:rating'];
const MOST_INHERITED = 20;
const NAMING = ['guid', 'atom:id', 'link', 'title', 'atom:title', 'media:title'];

/** A base URL is parsed again for every item, so a long one is ignored. */
const ifShort = (text?: string): string | undefined =>
  text && text.length <= LIMITS.url ? text : undefined;

function checkRoot({ name }: Element): void {
  if (ROOTS.includes(name)) return;
  const what = /(?:^|:)html$/i.test(name) ? 'a web page' : `XML that starts with <${name}>`;
  throw unreadableFile(`this is ${what}, not a video sitemap, a sitemap index, RSS or Atom.`);
}

/** `location` is where the document was fetched from, if anywhere. */
export async function* readXml(
  text: AsyncIterable<string>,
  location?: string
): AsyncGenerator<Found> {
  const channel: Element = { name: 'channel', line: 0, attributes: {}, content: [] };
  let site: string | undefined;
  let hasItems = false;

  for await (const { root, element, isExact } of topElementsIn(text, checkRoot)) {
    const { name, attributes, line } = element;
    const url = parseUrl(ifShort(root.attributes['xml:base']) ?? '', location)?.href ?? site;
    const found = (video: RawVideo): { video: RawVideo } => ({
      video: { ...video, isExact, relativeTo: { url } },
    });

    if (name === 'url') {
      for (const video of videosOfUrl(element)) yield found(video);
    } else if (name === 'item' || name === 'atom:entry') {
      hasItems = true;
      const video = videoOfItem(element, channel);
      const item =
        NAMING.map((part) => textOf(childOf(element, part))).join() + (video?.text.loc ?? '');
      const skipped = remark(`line ${line}`, 'Skipped: this item has no video.');
      yield { ...(video ? found(video) : skipped), item };
    } else if (name === 'sitemap') {
      yield { kind: 'sitemap', link: textOf(childOf(element, 'loc')) ?? '' };
    } else if (name === 'atom:link' && attributes.rel === 'next' && attributes.href) {
      yield { kind: 'next', link: attributes.href };
    } else if (name === 'link') {
      site = parseUrl(ifShort(textOf(element)) ?? '')?.href;
    } else if (INHERITED.includes(name)) {
      // FeedBurner writes this last, and it withholds nothing.
      if (hasItems && textOf(element) === 'nonadult') continue;
      const rule = textOf(element) ?? '';
      const isLong = rule.length + JSON.stringify(attributes).length > LIMITS.url;
      if (hasItems || isLong || channel.content.length === MOST_INHERITED) {
        throw unreadableFile(
          `line ${line}: a rule for the whole channel must be short, one of a few, and above the items.`
        );
      }
      channel.content.push({ ...element, content: [rule] });
    }
  }
}
