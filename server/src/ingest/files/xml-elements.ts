import { LRUCache } from 'lru-cache';
import sax from 'sax';

import { GENERATOR } from '../../formats/xml';
import { LIMITS, type Element } from '../../shared';
import { unreadableFile } from './found';

const DEEPEST = 64;
const LONGEST_TAG = 2 ** 18;
// Room for a page of 1,000 videos with every field at its longest.
const LARGEST_ENTRY = { elements: 200_000, characters: 60_000_000 };

const PREFIXES: [RegExp, string][] = [
  [/^$|\/schemas\/sitemap\/[\d.]+\/?$|backend\.userland\.com\/rss2/, ''],
  [/google\.com\/schemas\/sitemap-video/, 'video:'],
  [/search\.yahoo\.com\/mrss|rssboard\.org\/media-rss/, 'media:'],
  [/w3\.org\/2005\/Atom/, 'atom:'],
  [/purl\.org\/dc\/terms/, 'dcterms:'],
  [/purl\.org\/dc\/elements/, 'dc:'],
  [/itunes\.com\/dtds\/podcast/i, 'itunes:'],
  [/rss\.jwpcdn\.com|developer\.longtailvideo\.com/, 'jwplayer:'],
  [/podcastindex\.org\/namespace|Podcastindex-org\/podcast-namespace/, 'podcast:'],
];

// sax gives an undeclared prefix as its own URI, so it is taken at its word.
const prefixOf = (uri: string): string =>
  PREFIXES.find(([pattern]) => pattern.test(uri))?.[1] ?? `${uri}:`;

export interface TopElement {
  root: Element;
  /** A child of the root or, in RSS, of the channel. */
  element: Element;
  isExact: boolean;
}

/** Streams a document entry by entry. sax reads no DTD, so no outside entity is ever fetched. */
export async function* topElementsIn(
  text: AsyncIterable<string>,
  checkRoot: (root: Element) => void
): AsyncGenerator<TopElement> {
  const parser = sax.parser(true, { xmlns: true });
  const prefixes = new LRUCache<string, string>({ max: 100, memoMethod: prefixOf });
  const open: Element[] = [];
  const ready: TopElement[] = [];
  let entry: { depth: number; start: number; elements: number } | undefined;
  let tagStart = Infinity;
  let hasRoot = false;
  let isExact = false;
  const fail = (why: string): never => {
    throw unreadableFile(`line ${parser.line + 1}: ${why}`);
  };

  parser.onerror = ({ message }) => {
    if (/entity/.test(message)) {
      fail('the XML is not well-formed: an & starts no entity that XML knows. Write it as &amp;.');
    }
    if (!message.startsWith('Unbound namespace prefix')) {
      fail(`the XML is not well-formed (${message.split('\n')[0]}).`);
    }
    parser.resume();
  };
  parser.oncomment = (comment) => {
    isExact ||= open.length === 1 && comment.trim() === GENERATOR;
  };
  parser.onopentagstart = () => (tagStart = parser.position);
  parser.onopentag = (tag) => {
    const { uri, local, attributes } = tag as sax.QualifiedTag;
    if (open.length === DEEPEST) fail(`elements are nested more than ${DEEPEST} deep.`);
    tagStart = Infinity;
    const element: Element = {
      name: prefixes.memo(uri) + local,
      line: parser.line + 1,
      attributes: {},
      content: [],
    };
    for (const name in attributes) {
      element.attributes[name.toLowerCase()] = attributes[name].value.trim() || undefined;
    }

    if (entry) {
      entry.elements++;
      open[open.length - 1].content.push(element);
    } else if (!open.length) {
      checkRoot(element);
      hasRoot = true;
    } else if (element.name !== 'channel') {
      entry = { depth: open.length, start: parser.position, elements: 0 };
    }
    open.push(element);
  };
  parser.ontext = parser.oncdata = (characters) => {
    if (!entry) return;
    const { content } = open[open.length - 1];
    const last = content.at(-1);
    if (typeof last !== 'string') content.push(characters);
    else if (last.length <= LIMITS.rawText) content[content.length - 1] += characters;
  };
  parser.onclosetag = () => {
    const element = open.pop();
    if (!element || open.length !== entry?.depth) return;
    ready.push({ root: open[0], element, isExact });
    entry = undefined;
  };

  let endedInReturn = false;
  for await (const chunk of text) {
    // XML reads any line ending as a line feed, which sax leaves to its caller.
    parser.write((endedInReturn ? chunk.replace(/^\n/, '') : chunk).replace(/\r\n?/g, '\n'));
    endedInReturn = chunk.endsWith('\r');
    if (
      entry &&
      (entry.elements > LARGEST_ENTRY.elements ||
        parser.position - entry.start > LARGEST_ENTRY.characters)
    ) {
      fail('one entry is far larger than any page of videos.');
    }
    if (parser.position - tagStart > LONGEST_TAG) fail('one tag is over 256 KB long.');
    yield* ready.splice(0);
  }
  if (open.length || !hasRoot) fail('the file is cut short. Download or export it again.');
}
