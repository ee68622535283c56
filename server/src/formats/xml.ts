import { create, fragment } from 'xmlbuilder2';

import { dropForbidden } from '../shared';
import type { Attributes, Field, Video, Writer, Xml } from '../shared';

/*
 * xmlbuilder2 writes each shape of element once, with slots that are refilled for every video.
 * The values are escaped here because its own escaping passes `&name;` and control characters.
 */

export const GENERATOR = 'strapi-plugin-video-sitemap';

// A Latin-1 character: any other would make V8 store all the markup at two bytes a character.
const SLOT = '§';
const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  // A parser turns these into a line feed or, in an attribute, a space.
  '\r': '&#13;',
  '\n': '&#10;',
  '\t': '&#9;',
};
// eslint-disable-next-line no-control-regex
const NEEDS_CARE = /[&<>"\0-\x1f\ud800-\udfff\ufffe\uffff]/;

const escapeWith = (special: RegExp, text: string): string =>
  NEEDS_CARE.test(text) ? dropForbidden(text).replace(special, (found) => ESCAPES[found]) : text;

/** Escapes text for XML content or, the rules being the same, for HTML. */
const escapeText = (text: string): string => escapeWith(/[&<>\r]/g, text);

// xsd:decimal has no exponent.
const decimal = (number: number): string =>
  number > 0 && number < 1e-6 ? number.toFixed(20).replace(/\.?0+$/, '') : String(number);

const attributeValue = (value: string | number): string =>
  typeof value === 'number' ? decimal(value) : escapeWith(/[&<>"\r\n\t]/g, value);

function compile(name: string, attributes: string[], hasContent: boolean): string[] {
  const node = fragment().ele(name);
  for (const attribute of attributes) node.att(attribute, SLOT);
  return (hasContent ? node.txt(SLOT) : node).toString().split(SLOT);
}

/** The parts between the slots of an element, by its name and then by which slots it has. */
const shapes = new Map<string, Map<string, string[]>>();

function partsOf(name: string, attributes: string[], hasContent: boolean): string[] {
  let known = shapes.get(name);
  if (!known) shapes.set(name, (known = new Map()));
  const shape = (hasContent ? '+' : '') + (attributes.length ? attributes.join() : '');
  let parts = known.get(shape);
  if (!parts) known.set(shape, (parts = compile(name, attributes, hasContent)));
  return parts;
}

/** Attributes with no value are left off. */
function element(name: string, markup: string, attributes?: Attributes): string {
  const names = attributes
    ? Object.keys(attributes).filter((key) => attributes[key] !== undefined)
    : [];
  const parts = partsOf(name, names, markup !== '');
  let written = parts[0];
  for (let at = 0; at < names.length; at++) {
    written += attributeValue(attributes?.[names[at]] ?? '') + parts[at + 1];
  }
  return markup ? written + markup + parts[names.length + 1] : written;
}

export const xml: Xml = {
  element,
  escape: escapeText,
  text: (name, value, attributes) =>
    element(name, typeof value === 'number' ? decimal(value) : escapeText(value), attributes),
};

/** What these writers make of the values that a video has. */
export function writeFields(writers: [Field, Writer<unknown>][], video: Video): string {
  let markup = '';
  for (const [field, write] of writers) {
    if (video[field] !== undefined) markup += write(video[field], xml, video);
  }
  return markup;
}

/** What stands before and after the content of a document. The comment marks it as ours. */
export function documentFrame(
  root: string,
  attributes: Record<string, string>
): { head: string; tail: string } {
  const [head, tail] = create({ version: '1.0', encoding: 'UTF-8' })
    .ele(root, attributes)
    .com(` ${GENERATOR} `)
    .txt(SLOT)
    .end()
    .split(SLOT);
  return { head: `${head}\n`, tail: `${tail}\n` };
}

export const NAMESPACES = {
  sitemap: 'http://www.sitemaps.org/schemas/sitemap/0.9',
  video: 'http://www.google.com/schemas/sitemap-video/1.1',
  media: 'http://search.yahoo.com/mrss/',
  dcterms: 'http://purl.org/dc/terms/',
  dc: 'http://purl.org/dc/elements/1.1/',
  atom: 'http://www.w3.org/2005/Atom',
};
