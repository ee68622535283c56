import { decodeHTMLStrict } from 'entities';
import { Parser, type Handler } from 'htmlparser2';

import { LIMITS } from '../shared';

const BREAKS = /^(?:br|p|div|li|tr|h[1-6]|blockquote|pre|hr|figure|section)$/;
const UNSEEN = /^(?:script|style|template|video|audio|iframe)$/;
// A lone "<b>" may well be what the text is about; a closed tag, a break or a comment is markup.
const MARKUP = /<\/[a-z][\w:-]*>|<(?:br|hr|p)\s*\/?>|<(?:img|a|p|div|span|iframe)\s+[\w-]+=|<!--/i;

const DEEPEST = 256;

/** Stops and gives false where elements nest too deep, since the time for a tag grows with its depth. */
export function parseHtml(
  html: string,
  { onopentag, onclosetag, ontext }: Partial<Handler>
): boolean {
  let depth = 0;
  let isWhole = true;
  const parser: Parser = new Parser({
    ontext,
    onopentag(...tag) {
      isWhole &&= ++depth <= DEEPEST;
      if (!isWhole) parser.pause();
      onopentag?.(...tag);
    },
    onclosetag(...tag) {
      depth--;
      onclosetag?.(...tag);
    },
  });
  parser.end(html);
  return isWhole;
}

export function htmlToText(html: string): string {
  let text = '';
  let hidden = 0;
  const onTag = (step: number) => (name: string) => {
    if (UNSEEN.test(name)) hidden += step;
    if (BREAKS.test(name)) text += '\n';
    else if (name === 'td' || name === 'th') text += ' ';
  };
  parseHtml(html, {
    onopentag: onTag(1),
    onclosetag: onTag(-1),
    ontext(part) {
      if (!hidden) text += part;
    },
  });
  return text.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' ')).trim();
}

/** Undoes escaping that was done once or twice too often, and drops any real markup. */
export function toPlainText(whole: string): string {
  if (!/[&<]/.test(whole)) return whole;
  const text = whole.slice(0, LIMITS.rawText);
  const decoded = MARKUP.test(text) ? text : decodeHTMLStrict(text);
  return decodeHTMLStrict(MARKUP.test(decoded) ? htmlToText(decoded) : decoded);
}
