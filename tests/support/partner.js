const { parseRssFeed } = require('feedsmith');
const { pathOf } = require('./feeds');

/** Every item of a feed's pages, as a library that is not ours reads them. */
async function itemsOf(app, path, options) {
  const items = [];
  for (let next = path; next;) {
    const { status, text } = await app.get(next, options);
    if (status !== 200) throw new Error(`${next} answered ${status}`);
    const feed = parseRssFeed(text);
    items.push(...(feed.items ?? []));
    const link = feed.atom.links.find(({ rel }) => rel === 'next');
    next = link && pathOf(link.href);
  }
  return items;
}

const modifiedOf = (item) => Date.parse(item.dcterms.modified[0]);
const isNotice = (item) => item.media?.status?.state === 'deleted';

/** Keeps items by guid. It reads one again only when its modified date has moved, and drops one only when told to. */
function createPartner(path) {
  const known = new Map();
  return {
    async poll(app) {
      const items = await itemsOf(app, path);
      const guids = items.map(({ guid }) => guid.value);
      if (new Set(guids).size < guids.length) throw new Error(`${path} has a guid twice`);
      const news = items.filter(
        (item) =>
          !known.has(item.guid.value) || modifiedOf(item) > modifiedOf(known.get(item.guid.value))
      );
      for (const item of news) known.set(item.guid.value, item);
      return news;
    },
    shown: () => [...known.values()].filter((item) => !isNotice(item)),
  };
}

module.exports = { itemsOf, modifiedOf, isNotice, createPartner };
