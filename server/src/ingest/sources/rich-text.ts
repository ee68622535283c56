import { escapeUTF8 } from 'entities';
import MarkdownIt from 'markdown-it';

import { isRecord, LIMITS, shorten } from '../../shared';
import { htmlToText, toPlainText } from '../../util/plain-text';
import { isAddress } from './embeds';
import { recordsIn, type Attribute, type Values } from './schema';

// Without linkify, the underscores of a bare link could be taken for emphasis.
const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const startsWithTag = (text: string): boolean => /^\s*<[a-z!]/i.test(text);

const BLOCK_TAGS: Record<string, string | undefined> = { paragraph: 'p', code: 'pre' };

function blockToHtml(block: Values): string {
  const { type, text, url, image, code } = block;
  const children = recordsIn(block.children);
  if (type === 'text') {
    return code ? `<code>${escapeUTF8(String(text))}</code>` : escapeUTF8(String(text ?? ''));
  }
  if (type === 'image' && isRecord(image)) {
    const src = escapeUTF8(String(image.url));
    return String(image.mime).startsWith('video/')
      ? `<video src="${src}"></video>`
      : `<img src="${src}">`;
  }
  // Blocks has no element for an embed, so editors paste its code as a paragraph.
  const typed = children
    .map((child) => (child.code ? '`' : (child.text ?? recordsIn(child.children)[0]?.text)))
    .join('');
  if (
    type === 'paragraph' &&
    startsWithTag(typed) &&
    /<(?:iframe|video|oembed|lite-)/i.test(typed)
  ) {
    return typed;
  }
  const inner = children.map(blockToHtml).join('');
  const tag = BLOCK_TAGS[String(type)] ?? 'div';
  return type === 'link'
    ? `<a href="${escapeUTF8(String(url))}">${inner}</a>`
    : `<${tag}>${inner}</${tag}>`;
}

/** Markdown, Blocks and HTML, all as HTML. Undefined for plain text and any other value. */
export function toHtml(
  { type, customField }: Attribute,
  value: unknown,
  limit: number
): string | undefined {
  if (type === 'blocks') return recordsIn(value).map(blockToHtml).join('').slice(0, limit);
  if (typeof value !== 'string' || type === 'json') return undefined;
  const text = value.slice(0, limit);
  // In the HTML of another editor, an indented line is no code block.
  if (type === 'richtext' && !(customField && startsWithTag(text))) return markdown.render(text);
  return startsWithTag(text) ? text : undefined;
}

/** The start of a text, less the lines that are only links. */
export function startOfHtml(html: string): string {
  const lines = htmlToText(html.slice(0, LIMITS.rawText)).split('\n');
  return shorten(lines.filter((line) => !isAddress(line)).join('\n'), LIMITS.description);
}

export function startOf(attribute: Attribute, value: unknown): string {
  const html = toHtml(attribute, value, LIMITS.rawText);
  return html === undefined
    ? shorten(toPlainText(String(value ?? '')), LIMITS.description)
    : startOfHtml(html);
}

/** Plain text stays as typed, asterisks and all: a string is read as Markdown only when it comes from one of `richTexts`. */
export function toPlainDescription(description: unknown, richTexts: string[]): unknown {
  if (Array.isArray(description)) return startOf({ type: 'blocks' }, description);
  if (typeof description !== 'string') return description;
  const text = description.trim();
  const isRich = text && richTexts.some((rich) => rich.startsWith(text) || text.includes(rich));
  return startOf({ type: isRich ? 'richtext' : 'text' }, text);
}
