import { decodeHTMLStrict } from 'entities';
import { Parser } from 'htmlparser2';

const BREAKS = /^(?:br|p|div|li|tr|h[1-6]|blockquote|pre|hr|figure|section)$/;
const UNSEEN = /^(?:script|style|template)$/;
// A lone "<b>" may well be what the text is about; a closed tag, a break or a comment is markup.
const MARKUP = /<\/[a-z][\w:-]*>|<(?:br|hr|p)\s*\/?>|<(?:img|a|p|div|span|iframe)\s+[\w-]+=|<!--/i;

export function htmlToText(html: string): string {
  let text = '';
  let hidden = 0;
  const onTag = (step: number) => (name: string) => {
    if (UNSEEN.test(name)) hidden += step;
    if (BREAKS.test(name)) text += '\n';
    else if (name === 'td' || name === 'th') text += ' ';
  };
  new Parser({
    onopentagname: onTag(1),
    onclosetag: onTag(-1),
    ontext(part) {
      if (!hidden) text += part;
    },
  }).end(html);
  return text.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' ')).trim();
}

/** Undoes escaping that was done once or twice too often, and drops any real markup. */
export function toPlainText(text: string): string {
  if (!/[&<]/.test(text)) return text;
  const decoded = MARKUP.test(text) ? text : decodeHTMLStrict(text);
  return decodeHTMLStrict(MARKUP.test(decoded) ? htmlToText(decoded) : decoded);
}
