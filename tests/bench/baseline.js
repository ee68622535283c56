// The routes that a Strapi user would write: the Document Service in keyset pages, and one gzip.
const { once } = require('node:events');
const { promisify } = require('node:util');
const { gzip } = require('node:zlib');

const { SitemapStream } = require('sitemap');
const { fragment } = require('xmlbuilder2');

async function* pages(strapi) {
  for (let after = 0; ;) {
    const page = await strapi
      .documents('plugin::video-sitemap.video')
      .findMany({ status: 'published', filters: { id: { $gt: after } }, sort: 'id', limit: 1000 });
    if (!page.length) return;
    yield page;
    after = page.at(-1).id;
  }
}

async function writeSitemap(strapi, write) {
  const sitemap = new SitemapStream().on('data', write);
  for await (const page of pages(strapi)) {
    for (const video of page) {
      const tags = {
        title: video.title,
        description: video.description,
        thumbnail_loc: video.thumbnailLoc,
        content_loc: video.contentLoc,
        duration: video.duration,
        publication_date: video.publicationDate,
        rating: video.rating,
        view_count: video.viewCount,
        family_friendly: video.familyFriendly,
        restriction: video.restriction?.countries.join(' '),
        'restriction:relationship': video.restriction?.relationship,
        uploader: video.uploader,
        tag: video.tags,
      };
      sitemap.write({ url: video.loc, video: [tags] });
    }
  }
  await once(sitemap.end(), 'end');
}

function addItem(parent, video) {
  const item = parent.ele('item');
  item.ele('title').txt(video.title);
  item.ele('link').txt(video.loc);
  item.ele('description').txt(video.description);
  item.ele('guid', { isPermaLink: 'false' }).txt(video.documentId);
  item.ele('pubDate').txt(new Date(video.publicationDate).toUTCString());
  item.ele('enclosure', { url: video.contentLoc, length: 0, type: 'video/mp4' });
  const content = item.ele('media:content', {
    url: video.contentLoc,
    type: 'video/mp4',
    medium: 'video',
    duration: video.duration,
  });
  content.ele('media:title').txt(video.title);
  content.ele('media:description').txt(video.description);
  content.ele('media:thumbnail', { url: video.thumbnailLoc });
  if (video.restriction) {
    item
      .ele('media:restriction', { relationship: 'allow', type: 'country' })
      .txt(video.restriction.countries.join(' '));
  }
  item.ele('media:rating').txt('nonadult');
  item.ele('media:credit', { role: 'author' }).txt(video.uploader);
  item.ele('media:keywords').txt(video.tags.join(', '));
  item.ele('media:category').txt(video.category);
  item
    .ele('media:community')
    .ele('media:starRating', { average: video.rating })
    .up()
    .ele('media:statistics', { views: video.viewCount });
  item.ele('dcterms:valid').txt(`start=${video.publicationDate}; scheme=W3C-DTF`);
}

// sitemap cannot write RSS, so this is xmlbuilder2 in its quickest usual form: a tree per 100 videos.
async function writeMrss(strapi, write) {
  write(
    '<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/" xmlns:dcterms="http://purl.org/dc/terms/"><channel>'
  );
  for await (const page of pages(strapi)) {
    for (let at = 0; at < page.length; at += 100) {
      const items = fragment();
      for (const video of page.slice(at, at + 100)) addItem(items, video);
      write(items.toString());
    }
  }
  write('</channel></rss>');
}

function register({ strapi }) {
  const route = (name, writeFeed) => ({
    method: 'GET',
    path: `/baseline-${name}.xml`,
    config: { auth: false },
    async handler(ctx) {
      const parts = [];
      await writeFeed(strapi, (part) => parts.push(Buffer.from(part)));
      ctx.body = await promisify(gzip)(Buffer.concat(parts));
      ctx.set('Content-Encoding', 'gzip');
    },
  });
  strapi.server.routes([route('sitemap', writeSitemap), route('mrss', writeMrss)]);
}

/** Files for an app: the routes, and `api::plain.plain`, the Video type without the plugin. */
function baselineFiles() {
  const localized = { i18n: { localized: true } };
  const { schema } = require('../../strapi-server')().contentTypes.video;
  const types = {
    url: 'text',
    duration: 'integer',
    pixels: 'integer',
    count: 'biginteger',
    rating: 'float',
    date: 'datetime',
    text: 'text',
    boolean: 'boolean',
  };
  const attributes = Object.entries(schema.attributes)
    .filter(([, { customField }]) => customField)
    .map(([name, { customField, required }]) => [
      name,
      { type: types[customField.split('.')[1]] ?? 'json', required, pluginOptions: localized },
    ]);
  return {
    'src/index.js': `module.exports = { register: require(${JSON.stringify(__filename)}).register };`,
    'src/api/plain/routes/constant.js': `module.exports = {
      routes: [{ method: 'GET', path: '/constant', config: { auth: false }, handler: () => [] }],
    };`,
    'src/api/plain/content-types/plain/schema.json': {
      kind: 'collectionType',
      collectionName: 'plains',
      info: { singularName: 'plain', pluralName: 'plains', displayName: 'Plain' },
      options: { draftAndPublish: true },
      pluginOptions: localized,
      attributes: Object.fromEntries(attributes),
    },
  };
}

module.exports = { register, baselineFiles };
