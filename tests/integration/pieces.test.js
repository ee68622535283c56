const { crawlSitemap, fetchXml, settledBuilds } = require('../support/feeds');
const { useStrapi } = require('../support/strapi');
const { act, callService, publish, seed, seededTitles, video } = require('../support/videos');

const app = useStrapi();
const SITEMAP = '/video-sitemap.xml';

const edit = (documentId, data) => act(app, 'update', { documentId, data, status: 'published' });

/** How many whole rows were read for sitemaps from the start of `change` until it is served. */
async function rowsReadAfter(change) {
  await fetchXml(app, SITEMAP);
  await settledBuilds(app);
  await app.run(({ strapi }) => {
    globalThis.rowsRead = 0;
    globalThis.countRows = (rows, { sql }) => {
      if (/description.*order by .page_hash/.test(sql)) globalThis.rowsRead += rows.length;
    };
    strapi.db.connection.on('query-response', globalThis.countRows);
  });
  await change();
  await fetchXml(app, SITEMAP);
  await settledBuilds(app);
  return app.run(({ strapi }) => {
    strapi.db.connection.off('query-response', globalThis.countRows);
    return globalThis.rowsRead;
  });
}

test.each([
  ['an edit', () => edit('doc7', { title: 'Édité 🎬' })],
  ['a move to another page', () => edit('doc7', { loc: video('v8').loc })],
  ['a second copy on a page', () => publish(app, video('v7', { title: 'Copy' }))],
  ['a new video', () => publish(app, video('new'))],
  ['an unpublish', () => act(app, 'unpublish', { documentId: 'doc7' })],
])('%s reads few rows, and gives the file that a whole build gives', async (_, change) => {
  await seed(app, 900);
  const before = await fetchXml(app, SITEMAP);
  const read = await rowsReadAfter(change);
  expect(read).toBeGreaterThan(0);
  expect(read).toBeLessThan(200);
  const { text } = await fetchXml(app, SITEMAP);
  expect(text).not.toBe(before.text);

  expect(await rowsReadAfter(() => callService(app, 'feeds', 'regenerate'))).toBeGreaterThan(890);
  expect((await fetchXml(app, SITEMAP)).text).toBe(text);
});

test('a video that moves while a file is being mended is in it once', async () => {
  await seed(app, 900);
  await fetchXml(app, SITEMAP);
  await settledBuilds(app);
  // Between the look at the pieces and the reading of one, another video moves into that one.
  await app.run(async ({ strapi, videos }, loc) => {
    const { client } = strapi.db.connection;
    const { runner } = client;
    client.runner = (builder) => {
      const running = runner.call(client, builder);
      if (!/sum\(stamp\).*group by/.test(String(builder))) return running;
      client.runner = runner;
      const move = () => videos.update({ documentId: 'doc8', data: { loc }, status: 'published' });
      return { run: () => running.run().then((rows) => move().then(() => rows)) };
    };
    await videos.update({ documentId: 'doc7', data: { duration: 5 }, status: 'published' });
  }, video('v7').loc);
  const [{ values }] = await crawlSitemap(app);
  expect(values('url')).toHaveLength(899);
  expect(values('video:title').sort()).toEqual(seededTitles(900));
});
