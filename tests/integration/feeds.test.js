const feeds = require('../support/feeds');
const { holdDate, startClock } = require('../support/clock');
const { useStrapi } = require('../support/strapi');
const { act, publish, seed, seededTitles, video } = require('../support/videos');

const { buildsIn, crawlMrss, crawlSitemap, eventually, fetchXml, listedTitles } = feeds;
const { mrssTitles, nextOf, settledBuilds, sitemapTitles, valuesIn } = feeds;

const app = useStrapi();

describe.each([
  ['/video-sitemap.xml', 'application/xml'],
  ['/video-mrss.xml', 'application/rss+xml'],
  ['/api/video-sitemap/json-ld?page=/watch/a', 'application/json'],
])('%s', (path, type) => {
  beforeEach(() => publish(app, video('a')));

  test('is gzipped only when that is accepted', async () => {
    const gzipped = await app.get(path);
    expect(gzipped.headers).toMatchObject({
      'content-type': `${type}; charset=utf-8`,
      'content-encoding': 'gzip',
      'cache-control': 'no-cache',
      vary: expect.stringContaining('Accept-Encoding'),
    });
    for (const accepted of ['', 'identity', 'gzip;q=0', 'br']) {
      const plain = await app.get(path, { headers: { 'accept-encoding': accepted } });
      expect(plain.headers['content-encoding']).toBeUndefined();
      expect(Number(plain.headers['content-length'])).toBe(plain.raw.length);
      expect(plain.raw.toString()).toBe(gzipped.text);
    }
  });

  test('answers HEAD, and 304 until it changes', async () => {
    const { headers, raw } = await app.get(path);
    const head = await app.get(path, { method: 'HEAD' });
    expect([head.status, head.raw.length, head.headers.etag]).toEqual([200, 0, headers.etag]);
    expect(Number(head.headers['content-length'])).toBe(raw.length);

    const known = {
      headers: { 'if-none-match': `"other", ${headers.etag}`, 'cache-control': 'no-cache' },
    };
    expect((await app.get(path, known)).status).toBe(304);
    await publish(app, video('b', { loc: video('a').loc }));
    expect((await app.get(path, known)).status).toBe(200);
  });

  test('shows no draft, whatever the query string', async () => {
    await act(app, 'create', { data: video('secret', { loc: video('a').loc }) });
    const query = `${path.includes('?') ? '&' : '?'}status=draft&publicationState=preview`;
    expect((await app.get(path + query)).text).not.toContain('secret');
  });
});

test('with no videos, the feeds are empty', async () => {
  expect((await fetchXml(app, '/video-sitemap.xml')).values('urlset')).toHaveLength(1);
  expect(await listedTitles(app)).toEqual([]);
});

describe('hooks rebuild the files before anyone asks', () => {
  async function expectRebuiltAfter(change, titles) {
    await listedTitles(app);
    await app.logs();
    await change();
    const builds = [];
    await eventually(async () => {
      builds.push(...buildsIn(await app.logs()));
      return builds.includes('video-sitemap.xml') && builds.includes('video-mrss.xml');
    });
    expect(await listedTitles(app)).toEqual(titles);
    expect(buildsIn(await app.logs())).toEqual([]);
  }

  test('after a publish, an update, an unpublish and a delete', async () => {
    const { documentId } = await act(app, 'create', { data: video('a') });
    await expectRebuiltAfter(() => act(app, 'publish', { documentId }), ['a']);
    await expectRebuiltAfter(() => app.rest('PUT', `/${documentId}`, { title: 'b' }), ['b']);
    await expectRebuiltAfter(() => act(app, 'unpublish', { documentId }), []);
    await act(app, 'publish', { documentId });
    await expectRebuiltAfter(() => act(app, 'delete', { documentId, fields: ['title'] }), []);
  });

  test('when a publication date and an expiration date arrive', async () => {
    const now = Date.now();
    const [from, until] = [now + 200, now + 400];
    await holdDate(app, now);
    await publish(app, video('later', { expirationDate: '2090-01-01T00:00:00Z' }));
    await publish(
      app,
      video('brief', { publicationDate: new Date(from), expirationDate: new Date(until) })
    );
    await settledBuilds(app);
    await expectRebuiltAfter(() => holdDate(app, from), ['brief', 'later']);
    await expectRebuiltAfter(() => holdDate(app, until), ['later']);
    await startClock(app);
  });

  test('but not after a draft save or a rollback', async () => {
    const { documentId } = await publish(app, video('a'));
    await settledBuilds(app);
    await act(app, 'update', { documentId, data: { title: 'pending' } });
    await app.run(
      ({ strapi, videos }, documentId) =>
        strapi.db
          .transaction(() => videos.publish({ documentId }).then(() => Promise.reject()))
          .catch(() => {}),
      documentId
    );
    expect(await settledBuilds(app)).toEqual([]);
    expect(await listedTitles(app)).toEqual(['a']);
  });
});

test('an update that selects other fields is followed too', async () => {
  const { id } = await publish(app, video('a'));
  const update = {
    where: { id },
    select: ['title'],
    data: { expirationDate: '2001-01-01T00:00:00Z' },
  };
  await app.run(({ rows }, update) => rows.update(update), update);
  expect((await fetchXml(app, '/video-sitemap.xml')).values('url')).toEqual([]);
  expect(await app.run(({ rows }, id) => rows.findOne({ where: { id } }), id)).toMatchObject({
    listedUntil: '978307200000',
  });
});

describe('a page', () => {
  test('has one <url> for all its videos, however its address was typed', async () => {
    await publish(app, video('a', { loc: 'https://www.example.com/é#top' }));
    await publish(app, video('b', { loc: 'HTTPS://WWW.example.com:443/%C3%A9' }));
    await publish(app, video('c', { loc: 'https://other.example.com/é' }));
    const { values } = await fetchXml(app, '/video-sitemap.xml');
    expect(values('loc')).toEqual([
      'https://www.example.com/%C3%A9',
      'https://other.example.com/%C3%A9',
    ]);
    expect(values('video:title')).toEqual(['a', 'b', 'c']);
  });

  test('gives the same file once, as published last', async () => {
    const first = await publish(app, video('a', { title: 'first' }));
    await publish(app, video('a', { title: 'second' }));
    expect(await sitemapTitles(app)).toEqual(['second']);
    await act(app, 'publish', { documentId: first.documentId });
    expect(await sitemapTitles(app)).toEqual(['first']);
  });

  test('gives its first 1,000 videos, and an edit pushes none off', async () => {
    await seed(app, 1003, {
      vary: (n) => ({ loc: 'https://www.example.com/all', createdAt: new Date(1e12 + n) }),
    });
    await act(app, 'publish', { documentId: 'doc0' });
    expect(await sitemapTitles(app)).toEqual(seededTitles(1000));
  });
});

test('a published row that breaks a rule is left out, and breaks no file', async () => {
  const data = [video('good'), video('bad', { thumbnailLoc: 'javascript:x' }), { title: 'bare' }];
  await app.run(({ rows }, data) => rows.createMany({ data }), data);
  expect(await listedTitles(app)).toEqual(['good']);
});

test('an index names no file that holds only rows which are left out', async () => {
  await seed(app, 2500, { vary: (n) => (n ? { title: null } : {}) });
  const files = await crawlSitemap(app);
  expect(files.map(({ values }) => values('video:title'))).toEqual([['v0']]);
});

test('the sitemap is one file up to 1,000 videos, and an index above that', async () => {
  await seed(app, 1000);
  expect((await fetchXml(app, '/video-sitemap.xml')).values('url')).toHaveLength(1000);
  const { publishedAt } = await publish(app, video('v1000'));
  const { values } = await fetchXml(app, '/video-sitemap.xml');
  expect(values('loc')).toEqual(
    ['1-0', '1-1'].map((name) => `${app.url}/video-sitemap-${name}.xml`)
  );
  expect(Math.max(...values('lastmod').map(Date.parse))).toBe(Date.parse(publishedAt));
  expect(await sitemapTitles(app)).toEqual(seededTitles(1001));
});

describe('mRSS', () => {
  test('runs newest first, 100 to a page, with no empty last page', async () => {
    await seed(app, 300);
    const pages = await crawlMrss(app);
    expect(pages.map(({ values }) => values('item').length)).toEqual([100, 100, 100]);
    expect(valuesIn(pages, 'title')).toEqual(Array.from({ length: 300 }, (_, n) => `v${299 - n}`));
    expect(pages.map(({ values }) => values('channel/atom:link@href')[0])).toEqual(
      pages.map(({ path }) => app.url + path)
    );
  });

  test('lists each video once though videos of one date are edited during the crawl', async () => {
    await seed(app, 130, { vary: () => ({ publicationDate: '2020-01-01T00:00:00Z' }) });
    const first = await fetchXml(app, '/video-mrss.xml');
    for (let n = 0; n < 20; n++) await act(app, 'publish', { documentId: `doc${n}` });
    await publish(app, video('newest'));
    const titles = [...first.values('title'), ...(await mrssTitles(app, nextOf(first)))];
    expect(titles.sort()).toEqual(seededTitles(130));
  });

  test('a cached page follows an edit, and loses its next link when nothing follows', async () => {
    await seed(app, 201);
    await crawlMrss(app);
    await settledBuilds(app);
    await crawlMrss(app);
    expect(buildsIn(await app.logs())).toEqual([]);

    const edit = { where: { documentId: 'doc50' }, data: { title: 'edited' } };
    await app.run(({ rows }, edit) => rows.updateMany(edit), edit);
    expect((await crawlMrss(app))[1].values('title')[50]).toBe('edited');
    await act(app, 'unpublish', { documentId: 'doc0' });
    expect((await crawlMrss(app)).map(({ values }) => values('item').length)).toEqual([100, 100]);
  });

  test('links to the origin that asked, and never to another', async () => {
    for (const host of ['one.example', 'two.example:8080', 'one.example']) {
      const { text } = await app.get('/video-mrss.xml', { headers: { host } });
      expect(text.match(/http:\/\/\w+\.example[:\d]*/g)).toEqual([
        `http://${host}`,
        `http://${host}`,
      ]);
    }
    expect((await app.get('/video-mrss.xml', { headers: { host: 'a"><b' } })).status).toBe(400);
  });
});

test('at 50,000 videos each is listed once, and an edit rebuilds only its own file', async () => {
  await seed(app, 50_000);
  await settledBuilds(app);
  const before = await crawlSitemap(app);
  expect(valuesIn(before, 'video:title').sort()).toEqual(seededTitles(50_000));
  expect(Math.max(...before.map(({ values }) => values('url').length))).toBeLessThanOrEqual(1000);
  await settledBuilds(app);

  await app.rest('PUT', '/doc123', { title: 'edited' });
  const own = before.find(({ values }) => values('video:title').includes('v123'));
  expect((await settledBuilds(app)).filter((slot) => slot.includes('sitemap'))).toEqual([
    own.path.slice(1),
  ]);
  const changed = [];
  for (const { path, etag } of before) {
    if ((await app.get(path, { headers: { 'if-none-match': etag } })).status !== 304) {
      changed.push(path);
    }
  }
  expect(changed).toEqual([own.path]);
});
