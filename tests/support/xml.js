const { SaxesParser } = require('saxes');

/**
 * Reads XML with a strict parser that the plugin does not use. Gives a function from `name` or
 * `name@attribute` to every such value.
 */
function readXml(xml) {
  const values = new Map();
  const add = (key, value) => (values.get(key) ?? values.set(key, []).get(key)).push(value);
  const parser = new SaxesParser({ xmlns: true });
  const open = [];
  parser.on('opentag', (tag) => {
    // The channel's own title, link and description are not a video's.
    const name =
      open.at(-1)?.name === 'channel' && tag.name !== 'item' ? `channel/${tag.name}` : tag.name;
    for (const { name: attribute, value } of Object.values(tag.attributes)) {
      add(`${name}@${attribute}`, value);
    }
    open.push({ name, text: '' });
  });
  parser.on('text', (text) => open.length && (open.at(-1).text += text));
  parser.on('closetag', () => {
    const { name, text } = open.pop();
    add(name, text);
  });
  parser.write(xml).close();
  return (key) => values.get(key) ?? [];
}

module.exports = { readXml };
