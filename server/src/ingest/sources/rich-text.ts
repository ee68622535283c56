import type { Core, UID } from '@strapi/strapi';
import MarkdownIt from 'markdown-it';

import { isRecord, LIMITS, shorten, type Block } from '../../shared';
import { htmlToText } from '../../util/plain-text';

// With HTML let through, this also reads the editors that store HTML in a rich text field.
const markdown = new MarkdownIt({ html: true });

function blocksToText(blocks: Block[]): string {
  return blocks
    .map(({ type, text, children = [] }) => {
      if (type === 'text') return text ?? '';
      return type === 'link' ? blocksToText(children) : `\n${blocksToText(children)}\n`;
    })
    .join('');
}

/** The values of every rich text field in an entry, its components and what it has populated. */
export function richTextsIn(strapi: Core.Strapi, uid: string, entry: unknown): string[] {
  if (Array.isArray(entry)) return entry.flatMap((item) => richTextsIn(strapi, uid, item));
  if (!isRecord(entry)) return [];
  const model = strapi.getModel(String(entry.__component ?? entry.__type ?? uid) as UID.Schema);
  return Object.entries(model?.attributes ?? {}).flatMap(([name, attribute]) => {
    const value = entry[name];
    if (attribute.type === 'richtext') {
      return typeof value === 'string' && value.trim() ? value.trim() : [];
    }
    const { component, target } = attribute as { component?: string; target?: string };
    const inner = component ?? target ?? '';
    return inner || attribute.type === 'dynamiczone' ? richTextsIn(strapi, inner, value) : [];
  });
}

/**
 * Plain text stays as typed, asterisks and all: a string is read as Markdown only when it comes
 * from one of `richTexts`. What was converted is also shortened, which the mapping cannot do.
 */
export function toPlainDescription(description: unknown, richTexts: string[]): unknown {
  const finish = (text: string): string => shorten(text.trim(), LIMITS.description);
  if (Array.isArray(description)) return finish(blocksToText(description).replace(/\n+/g, '\n'));
  const text = typeof description === 'string' ? description.trim() : '';
  const isRich = text && richTexts.some((rich) => rich.startsWith(text) || text.includes(rich));
  return isRich ? finish(htmlToText(markdown.render(text.slice(0, LIMITS.rawText)))) : description;
}
