import { childOf, parseUrl, textOf, type Element } from '../../shared';
import type { RawVideo } from '../types';
import { videoOfItem } from './feed-item';
import { remark, unreadableFile, type Found } from './found';
import { videosOfUrl } from './sitemap';
import { topElementsIn } from './xml-elements';

const ROOTS = ['urlset', 'sitemapindex', 'rss', 'atom:feed'];
// A channel's title or thumbnail is not its videos'; its rules are.
const INHERITED = ['media:restriction', 'media:rating'];
const MOST_INHERITED = 20;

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
    const url = parseUrl(root.attributes['xml:base'] ?? '', location)?.href ?? site;
    const found = (video: RawVideo): Found => ({
      video: { ...video, isExact, relativeTo: { url } },
    });

    if (name === 'url') {
      yield* videosOfUrl(element).map(found);
    } else if (name === 'item' || name === 'atom:entry') {
      hasItems = true;
      const video = videoOfItem(element, channel);
      yield video ? found(video) : remark(`line ${line}`, 'Skipped: this item has no video.');
    } else if (name === 'sitemap') {
      yield { kind: 'sitemap', link: textOf(childOf(element, 'loc')) ?? '' };
    } else if (name === 'atom:link' && attributes.rel === 'next' && attributes.href) {
      yield { kind: 'next', link: attributes.href };
    } else if (name === 'link') {
      site = parseUrl(textOf(element) ?? '')?.href;
    } else if (INHERITED.includes(name)) {
      // FeedBurner writes this last, and it withholds nothing.
      if (hasItems && textOf(element) === 'nonadult') continue;
      if (hasItems || channel.content.length === MOST_INHERITED) {
        throw unreadableFile(
          `line ${line}: a rule for the whole channel must be one of a few, above the items.`
        );
      }
      channel.content.push(element);
    }
  }
}
