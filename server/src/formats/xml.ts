import { create, fragment } from 'xmlbuilder2';

import { dropForbidden } from '../shared/video/text';

/*
 * xmlbuilder2 writes each shape of element once, with slots that are refilled for every video.
 * The values are escaped here because its own escaping passes `&name;` and control characters.
 */

export const GENERATOR = 'strapi-plugin-video-sitemap';

type Value = string | number | undefined;
type Attributes = Record<string, Value>;

// Latin-1, so that the markup around it takes one byte a character.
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
export const escapeText = (text: string): string => escapeWith(/[&<>\r]/g, text);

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

/** An element around markup that this module wrote. Attributes with no value are left off. */
export function element(name: string): (markup: string, attributes?: Attributes) => string {
  const [open, close] = compile(name, [], true);
  const shapes = new Map<string, string[]>();
  return (markup, attributes) => {
    if (!attributes) return open + markup + close;
    const names = Object.keys(attributes).filter((key) => attributes[key] !== undefined);
    const shape = `${markup ? '+' : ''}${names.join()}`;
    let parts = shapes.get(shape);
    if (!parts) shapes.set(shape, (parts = compile(name, names, markup !== '')));
    let written = parts[0];
    for (let at = 0; at < names.length; at++) {
      written += attributeValue(attributes[names[at]] ?? '') + parts[at + 1];
    }
    return markup ? written + markup + parts[names.length + 1] : written;
  };
}

/** An element around a value; an unset value writes nothing. */
export function textElement(name: string): (value: Value, attributes?: Attributes) => string {
  const write = element(name);
  return (value, attributes) =>
    value === undefined
      ? ''
      : write(typeof value === 'number' ? decimal(value) : escapeText(value), attributes);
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

export const w3cDate = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString().replace('.000Z', 'Z');

export const NAMESPACES = {
  sitemap: 'http://www.sitemaps.org/schemas/sitemap/0.9',
  video: 'http://www.google.com/schemas/sitemap-video/1.1',
  media: 'http://search.yahoo.com/mrss/',
  dcterms: 'http://purl.org/dc/terms/',
  atom: 'http://www.w3.org/2005/Atom',
};
