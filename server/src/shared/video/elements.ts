import { LIMITS } from './limits';

/** Named by its namespace's usual prefix, whatever prefix the file uses. */
export interface Element {
  name: string;
  line: number;
  attributes: Record<string, string | undefined>;
  content: (Element | string)[];
}

export const childrenOf = (parent: Element | undefined, name: string): Element[] =>
  (parent?.content ?? []).filter(
    (child): child is Element => typeof child !== 'string' && child.name === name
  );

export const childOf = (parent: Element | undefined, name: string): Element | undefined =>
  parent?.content.find(
    (child): child is Element => typeof child !== 'string' && child.name === name
  );

const allText = (node: Element | string): string =>
  typeof node === 'string' ? node : node.content.map(allText).join('');

/** Cut just past the longest text that is read, so that a longer one is still seen to be too long. */
export const textOf = (element: Element | undefined): string | undefined =>
  (element &&
    allText(element)
      .trim()
      .slice(0, LIMITS.rawText + 1)) ||
  undefined;

/** The first of those with the highest scores. A later score only breaks a tie. */
export function best(
  elements: Element[],
  scoresOf: (element: Element) => number[]
): Element | undefined {
  let top: { element: Element; scores: number[] } | undefined;
  for (const element of elements) {
    const scores = scoresOf(element);
    const lead = top?.scores.map((score, at) => scores[at] - score).find(Boolean) ?? 0;
    if (!top || lead > 0) top = { element, scores };
  }
  return top?.element;
}

export const atomLinks = (item: Element, rel: string): Element[] =>
  childrenOf(item, 'atom:link').filter(({ attributes }) => (attributes.rel ?? 'alternate') === rel);
