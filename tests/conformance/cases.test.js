const { Readable } = require('node:stream');

const { parseRssFeed } = require('feedsmith');
const { parseSitemap } = require('sitemap');

const { crawlSitemap, fetchXml, listedTitles } = require('../support/feeds');
const { describeWithReference, schemaErrors } = require('../support/reference');
const { useStrapi } = require('../support/strapi');
const { EVERY_FIELD, seed, video } = require('../support/videos');
const { base, cases } = require('./fixtures/videos.json');

const app = useStrapi({
  settings: { siteUrl: 'https://www.example.com' },
  env: { PUBLIC_URL: 'https://cms.example.com' },
});

/** Numbers compare by value, dates by instant. */
function comparable(text) {
  if (/^[\d.]+$/.test(text)) return Number(text);
  return /^\d{4}-\d\d-\d\dT|GMT$/.test(text) ? Date.parse(text) : text;
}

test.each(cases)('$name', async ({ video: fields, refused, listed, sitemap = {}, mrss = {} }) => {
  const { status, body } = await app.rest('POST', '', { ...base, ...fields });
  expect(status).toBe(refused ? 400 : 201);
  if (refused) expect(body.error.details.errors.map(({ path }) => path)).toContainEqual([refused]);
  if (refused || listed === false) return expect(await listedTitles(app)).toEqual([]);

  const files = [await fetchXml(app, '/video-sitemap.xml'), await fetchXml(app, '/video-mrss.xml')];
  for (const [at, expected] of [sitemap, mrss].entries()) {
    for (const [key, values] of Object.entries(expected)) {
      expect([key, files[at].values(key).map(comparable)]).toEqual([key, values.map(comparable)]);
    }
  }
});

describeWithReference('the official schemas', () => {
  test('accept every case that is listed, and a video with every field', async () => {
    const all = [...cases.map((one) => ({ ...base, ...one.video })), EVERY_FIELD];
    for (const data of all) {
      await app.run(({ rows }) => rows.deleteMany({}));
      await app.rest('POST', '', data);
      const { text, values } = await fetchXml(app, '/video-sitemap.xml');
      if (values('url').length) expect([data, schemaErrors(text)]).toEqual([data, '']);
    }
    expect(await listedTitles(app)).toEqual([EVERY_FIELD.title]);
  });

  test('accept an index and its files, awkward URLs and numbers included', async () => {
    await seed(app, 2100, {
      vary: (n) => ({
        loc: `https://www.example.com/[${n}]|^%?a[]={é}`,
        playerLoc: `/e/${n}#a#b[`,
        rating: n / 1e9,
      }),
    });
    const files = [await fetchXml(app, '/video-sitemap.xml'), ...(await crawlSitemap(app))];
    expect(files.length).toBeGreaterThan(3);
    expect(files.map(({ text }) => schemaErrors(text)).join('')).toBe('');
  });
});

describe('independent readers get every field back', () => {
  const given = { ...EVERY_FIELD, description: 'Use <b> & more.', title: 'Q&A; "live" 🎬' };
  beforeEach(() => app.rest('POST', '', given));

  test('sitemap', async () => {
    const { text } = await fetchXml(app, '/video-sitemap.xml');
    const [page] = await parseSitemap(Readable.from([text]));
    expect(page.url).toBe(given.loc);
    expect(page.video).toEqual([
      {
        thumbnail_loc: given.thumbnailLoc,
        title: given.title,
        description: given.description,
        content_loc: given.contentLoc,
        player_loc: given.playerLoc,
        duration: 3725,
        publication_date: given.publicationDate,
        expiration_date: '2099-01-01T00:00:00Z',
        rating: 4.25,
        view_count: 5e9,
        tag: given.tags,
        family_friendly: 'no',
        restriction: 'CA MX',
        'restriction:relationship': 'deny',
        platform: 'web tv',
        'platform:relationship': 'allow',
        requires_subscription: 'yes',
        uploader: given.uploader,
        'uploader:info': given.uploaderInfo,
        live: 'yes',
      },
    ]);
  });

  test('feedsmith', async () => {
    await app.rest('POST', '', video('older', { publicationDate: '2001-01-01T00:00:00Z' }));
    const feed = parseRssFeed((await fetchXml(app, '/video-mrss.xml')).text);
    expect(feed).toMatchObject({
      title: 'Videos from www.example.com',
      link: 'https://www.example.com',
      atom: { links: [{ rel: 'self', href: 'https://cms.example.com/video-mrss.xml' }] },
    });
    expect(feed.items).toHaveLength(2);
    expect(feed.items[0]).toMatchObject({
      title: given.title,
      link: given.loc,
      description: 'Use &lt;b&gt; &amp; more.',
      pubDate: 'Mon, 03 Feb 2020 04:05:06 GMT',
      guid: { isPermaLink: false },
      enclosures: [{ url: given.contentLoc, length: 3e9, type: 'video/webm' }],
      media: {
        contents: [
          {
            url: given.contentLoc,
            type: 'video/webm',
            medium: 'video',
            fileSize: 3e9,
            duration: 3725,
            width: 1920,
            height: 1080,
            player: { url: given.playerLoc },
            title: { value: given.title },
            description: { value: given.description },
            thumbnails: [{ url: given.thumbnailLoc, width: 640, height: 360 }],
            prices: [
              { type: 'rent', currency: 'EUR', price: 1.99 },
              { type: 'purchase', currency: 'JPY', price: 1200 },
              { type: 'subscription' },
            ],
          },
        ],
        restrictions: [{ value: 'ca mx', relationship: 'deny', type: 'country' }],
        ratings: [{ value: 'adult' }],
        credits: [{ value: given.uploader, role: 'author' }],
        keywords: given.tags,
        categories: [{ name: 'Baking' }],
        community: { starRating: { average: 4.25, min: 0, max: 5 }, statistics: { views: 5e9 } },
      },
    });
    expect(JSON.stringify(feed.items[0].dcterms)).toMatch(
      /start=2020-02-03T04:05:06.789Z; end=2099-01-01T00:00:00Z; scheme=W3C-DTF/
    );
  });
});
