import type { Reply } from '../outbound/client';

/* The rules of a robots meta tag and of an X-Robots-Tag header. */

const WITH_VALUE = /max-(?:snippet|image-preview|video-preview)\s*:\s*[\w-]+/g;
const UNTIL =
  /unavailable_after\s*:(.{0,100}?)(?=[,;\s](?:no(?!v)|all|index|follow|unavailable_)|$)/g;
const CRAWLER = /(?:^|[,;\s])(?!unavailable_after)([a-z][\w-]*)\s*:/;

const withoutValues = (rules: string): string =>
  rules
    .toLowerCase()
    .replace(/[^\S\n]+/g, ' ')
    .replace(WITH_VALUE, '');

function timeOf(text: string): number {
  const date = text
    .replace(/[,;\s]+$/, '')
    .trim()
    .toUpperCase();
  // JavaScript knows few zones by name, and a few hours matter little here.
  return Date.parse(date) || Date.parse(date.replace(/ [A-Z]+$/, ' GMT'));
}

/** With `isEmbedded`, for a file that is indexed only as a part of a page. */
export function forbidsIndexing(rules: string, isEmbedded = false): boolean {
  const plain = withoutValues(rules);
  const words = plain.split(/[\s,;]+/);
  const isOver = [...plain.matchAll(UNTIL)].some(([, date]) => timeOf(date) < Date.now());
  const isExcused = isEmbedded && words.includes('indexifembedded');
  return isOver || (!isExcused && (words.includes('noindex') || words.includes('none')));
}

/** The header's rules for these crawlers. A name, as in `bingbot: noindex`, holds until the next name or line. */
export const rulesInHeader = (reply: Reply, crawlers: string[]): string =>
  withoutValues(reply.header('x-robots-tag'))
    .split('\n')
    .flatMap((line) =>
      line
        .split(CRAWLER)
        .filter((_, at, parts) => at % 2 === 0 && (!at || crawlers.includes(parts[at - 1])))
    )
    .join(', ');
