const { POST, TYPE_FILES, clearTypes } = require('../support/content-types');
const { eventually, fetchXml, listedTitles } = require('../support/feeds');
const { startMock } = require('../support/http');
const { drafts } = require('../support/import');
const { useStrapi } = require('../support/strapi');
const { actOn, callService } = require('../support/videos');

let mock;
beforeAll(async () => void (mock = await startMock()));
afterAll(() => mock.close());

const app = useStrapi({
  files: TYPE_FILES,
  later: () => ({
    settings: {
      siteUrl: 'https://www.example.com',
      sources: [{ uid: POST, page: '/:slug' }],
      youtubeApiKey: 'the-key',
      outbound: {
        allowedHosts: [mock.host],
        oembedEndpoints: { vimeo: `${mock.url}/vimeo`, youtube: `${mock.url}/youtube` },
        youtubeApiUrl: `${mock.url}/api`,
      },
    },
  }),
});
afterEach(async () => {
  await clearTypes(app);
  mock.requests.length = 0;
});

const json = (value) => ({ body: JSON.stringify(value) });
const vimeo = (url) =>
  json({
    title: `Clip ${url.searchParams.get('url').slice(-1)}`,
    thumbnail_url: 'https://i.example.com/t.jpg',
    duration: 62,
  });
const post = (body, slug = 'a') =>
  actOn(app, POST, 'create', { data: { title: 'Post', slug, body }, status: 'published' });
const listingsOf = async ({ documentId }) =>
  (
    await app.admin('GET', `/video-sitemap/entry?uid=${POST}&documentId=${documentId}`)
  ).body.data.videos.map(({ listing }) => listing);
const listed = (count) =>
  eventually(
    async () =>
      (await drafts(app, { status: 'published', filters: { duration: { $gt: 0 } } })).length ===
      count
  );

/** Makes the next time to ask now, and waits until that has been asked and followed. */
async function askAgain() {
  const tasks = (method, params) =>
    app.run(
      ({ strapi }, [method, params]) =>
        strapi.db.query('plugin::video-sitemap.task')[method](params),
      [method, params]
    );
  const { id } = await eventually(() =>
    tasks('findOne', { where: { kind: 'ask vimeo', due: { $gt: Date.now() } } })
  );
  await tasks('updateMany', { where: { id }, data: { due: 0 } });
  await eventually(
    async () => !(await tasks('count', { where: { $or: [{ id }, { kind: ['used', 'entry'] }] } }))
  );
}

test('a save does not wait for the provider, which is asked once for a video, at a pace', async () => {
  let answer;
  const times = [];
  const released = new Promise((resolve) => (answer = resolve));
  mock.routes['/vimeo'] = (url) =>
    released.then(() => times.push(Date.now())).then(() => vimeo(url));
  const entry = await post([1, 2, 3].map((n) => `https://vimeo.com/${n}`).join('\n\n'));
  expect(await listingsOf(entry)).toMatchObject(
    Array(3).fill({ problems: [{ code: 'awaitingProvider' }] })
  );
  answer();
  await listed(3);
  await post('https://player.vimeo.com/video/1', 'b');
  expect(await listedTitles(app)).toEqual(['Clip 1', 'Clip 2', 'Clip 3', 'Post']);
  expect(mock.requests).toMatchObject(
    Array(3).fill({ headers: { referer: 'https://www.example.com/' } })
  );
  expect(times[2] - times[0]).toBeGreaterThanOrEqual(390);
});

test('a request that was queued while the answer came is not sent', async () => {
  mock.routes['/vimeo'] = vimeo;
  await post('https://vimeo.com/1');
  await listed(1);
  await app.run(async ({ strapi, require }) => {
    const tasks = strapi.db.query('plugin::video-sitemap.task');
    const where = { kind: 'ask vimeo', due: { $gt: Date.now() + 86_400_000 } };
    const { kind, subject, detail } = await tasks.findOne({ where, orderBy: { id: 'desc' } });
    const { id } = await tasks.create({ data: { kind, subject, detail, tries: 0, due: 0 } });
    await require('./feeds').eventually(async () => !(await tasks.count({ where: { id } })));
  });
  expect(mock.requests).toHaveLength(1);
});

test('a failure is tried again, the last answer outlives an outage, and a video that is gone comes down', async () => {
  mock.routes['/vimeo'] = { status: 503 };
  const entry = await post('https://vimeo.com/1');
  await eventually(() => mock.requests.length);
  mock.routes['/vimeo'] = vimeo;
  await listed(1);

  mock.routes['/vimeo'] = { status: 503 };
  await askAgain();
  await callService(app, 'sources', 'sync');
  expect(await listingsOf(entry)).toEqual([{ state: 'listed' }]);
  mock.routes['/vimeo'] = { status: 404 };
  await askAgain();
  expect(await listingsOf(entry)).toMatchObject([{ problems: [{ code: 'providerRefuses' }] }]);
  mock.routes['/vimeo'] = vimeo;
  await askAgain();
  expect(await listedTitles(app)).toEqual(['Post']);
});

test('a video keeps its details when the answers are lost, as in a transfer', async () => {
  mock.routes['/vimeo'] = vimeo;
  await post('https://vimeo.com/1');
  await listed(1);
  mock.routes['/vimeo'] = { status: 503 };
  await app.run(({ strapi }) => strapi.db.query('plugin::video-sitemap.fact').deleteMany({}));
  expect(await callService(app, 'sources', 'sync')).toMatchObject({ updated: 0, problems: 0 });
});

test("YouTube's API adds the duration and the date, and the key is in no URL", async () => {
  mock.routes['/youtube'] = json({ title: 'Its own', author_name: 'The bakery' });
  mock.routes['/api'] = json({
    items: [
      { contentDetails: { duration: 'PT1M5S' }, snippet: { publishedAt: '2020-02-03T04:05:06Z' } },
    ],
  });
  await post('https://youtu.be/aaaaaaaaaaa');
  expect(await listedTitles(app)).toEqual(['Post']);
  await listed(1);
  const { values } = await fetchXml(app, '/video-sitemap.xml');
  expect(['duration', 'uploader'].flatMap((tag) => values(`video:${tag}`))).toEqual([
    '65',
    'The bakery',
  ]);
  expect(Date.parse(values('video:publication_date')[0])).toBe(Date.parse('2020-02-03T04:05:06Z'));
  const { headers, query } = mock.requests.at(-1);
  expect([headers['x-goog-api-key'], String(query).includes('the-key')]).toEqual([
    'the-key',
    false,
  ]);
});
