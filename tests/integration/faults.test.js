const fs = require('node:fs');
const path = require('node:path');

const { inMs, startClock, stopClock } = require('../support/clock');
const { CLIENT } = require('../support/database');
const feeds = require('../support/feeds');
const { startProxy } = require('../support/proxy');
const { useProject } = require('../support/strapi');
const { act, publish, seed, seededTitles, video } = require('../support/videos');

const {
  buildsIn,
  crawlSitemap,
  errorsOf,
  eventually,
  fetchXml,
  listedTitles,
  settledBuilds,
  sitemapTitles,
  valuesIn,
} = feeds;

const project = useProject();

const cacheFolder = () => path.join(project.directory, '.tmp/video-sitemap');
const cacheFiles = () =>
  fs.readdirSync(cacheFolder()).map((name) => path.join(cacheFolder(), name));

async function regenerate(app) {
  await app.admin('POST', '/video-sitemap/jobs/regenerate', {});
  await eventually(
    async () =>
      (await app.admin('GET', '/video-sitemap/jobs/regenerate')).body.data.state === 'done'
  );
}

test("a second instance sees each of the first's changes at once, under the same ETag", async () => {
  const settings = (name) => ({
    feedsUrl: 'https://www.example.com',
    cache: { directory: `.tmp/${name}` },
  });
  const one = await project.start({ settings: settings('one') });
  const two = await project.start({ settings: settings('two') });
  async function expectBoth(titles) {
    expect(await listedTitles(two)).toEqual(titles);
    for (const feed of ['/video-sitemap.xml', '/video-mrss.xml']) {
      expect(await fetchXml(two, feed)).toMatchObject({ etag: (await fetchXml(one, feed)).etag });
    }
  }

  await expectBoth([]);
  const { documentId } = await publish(one, video('a'));
  await expectBoth(['a']);
  await act(one, 'unpublish', { documentId });
  await expectBoth([]);
  const expirationDate = inMs(600_000);
  await publish(one, video('b', { expirationDate }));
  await expectBoth(['b']);
  for (const app of [one, two]) await stopClock(app, Date.parse(expirationDate));
  await expectBoth([]);
});

test('a video is gone from the instant that it expires', async () => {
  const app = await project.start();
  const expirationDate = inMs(600_000);
  await publish(app, video('a', { expirationDate }));
  await stopClock(app, Date.parse(expirationDate) - 1);
  expect(await listedTitles(app)).toEqual(['a']);
  await stopClock(app, Date.parse(expirationDate));
  expect(await listedTitles(app)).toEqual([]);
});

test.each([
  ['updateMany', (app) => app.run(({ rows }) => rows.updateMany({ data: { width: 320 } }))],
  ['regenerating', regenerate],
])('after %s, two videos that replace two others are seen', async (_, writeAll) => {
  const app = await project.start();
  const date = inMs(600_000);
  // The outer two leave and the inner two enter, so neither the count nor the sum of ids changes.
  const data = ['expirationDate', 'publicationDate', 'publicationDate', 'expirationDate'].map(
    (field, n) => video(`v${n}`, { [field]: date })
  );
  await app.run(({ rows }, data) => rows.createMany({ data }), data);
  await writeAll(app);
  expect(await listedTitles(app)).toEqual(['v0', 'v3']);
  await stopClock(app, Date.parse(date));
  expect(await listedTitles(app)).toEqual(['v1', 'v2']);
});

test('an instance that last counted no videos does not call a large catalogue empty', async () => {
  const [one, two] = [await project.start(), await project.start()];
  await two.admin('GET', '/video-sitemap/overview');
  await seed(one, 1100);
  expect(await sitemapTitles(two)).toEqual(seededTitles(1100));
});

test('a request after an unpublish never gets a build that began before it', async () => {
  const app = await project.start();
  await seed(app, 6000);
  await settledBuilds(app);
  const [first] = (await crawlSitemap(app))[0].values('video:title');
  // Half the catalogue is built in several steps. The unpublish lands after the first.
  await app.run(
    ({ strapi, videos }, documentId) => {
      globalThis.unpublished = new Promise((resolve) => {
        strapi.db.connection.on('query-response', function onRead(rows) {
          if (!(rows.length > 1000)) return;
          strapi.db.connection.off('query-response', onRead);
          resolve(videos.unpublish({ documentId }));
        });
      });
    },
    first.replace('v', 'doc')
  );

  const before = fetchXml(app, '/video-sitemap-1-0.xml');
  await app.run(() => globalThis.unpublished);
  const after = await fetchXml(app, '/video-sitemap-1-0.xml');
  expect((await before).values('video:title')).toEqual([first, ...after.values('video:title')]);
  expect((await fetchXml(app, '/video-sitemap-1-0.xml')).text).toBe(after.text);
});

test('after kill -9 during builds, every file is whole; after a restart, none is built again', async () => {
  const killed = await project.start();
  await seed(killed, 8000);
  await eventually(async () => buildsIn(await killed.logs()).length);
  await killed.kill();

  const second = await project.start();
  expect(await sitemapTitles(second)).toEqual(seededTitles(8000));
  expect(await second.stop()).toBe(0);
  const third = await project.start();
  expect(await sitemapTitles(third)).toEqual(seededTitles(8000));
  expect(buildsIn(await third.logs())).toEqual([]);
});

test.each([
  ['deleted', () => fs.rmSync(cacheFolder(), { recursive: true })],
  ['cut short', () => cacheFiles().forEach((file) => fs.truncateSync(file, 100))],
  ['emptied', () => cacheFiles().forEach((file) => fs.truncateSync(file, 0))],
  ['mixed up', () => cacheFiles().forEach((file) => fs.copyFileSync(cacheFiles()[0], file))],
  // Root may write anywhere, so a file in the folder's place stands in for a read-only disk.
  [
    'unwritable',
    () => (fs.rmSync(cacheFolder(), { recursive: true }), fs.writeFileSync(cacheFolder(), '')),
  ],
])('a cache folder that is %s costs only time', async (_, damage) => {
  const before = await project.start();
  await seed(before, 1200);
  await listedTitles(before);
  await before.stop();
  damage();
  const after = await project.start();
  expect(await listedTitles(after)).toEqual(seededTitles(1200));
  await publish(after, video('v1200'));
  expect(await listedTitles(after)).toEqual(seededTitles(1201));
  expect(await errorsOf(after)).toEqual([]);
});

/** A server's connections are cut at a proxy. SQLite has none, so its table is taken away. */
async function startWithSwitch() {
  if (CLIENT === 'sqlite') {
    const app = await project.start();
    const rename = (...names) =>
      app.run(({ strapi }, [from, to]) => strapi.db.connection.schema.renameTable(from, to), names);
    return {
      app,
      cut: () => rename('video_sitemap_videos', 'away'),
      restore: () => rename('away', 'video_sitemap_videos'),
    };
  }
  const proxy = await startProxy(project.database);
  return { ...proxy, app: await project.start({ env: proxy.env }) };
}

test('without its database it answers 503 and logs its background failure, then recovers', async () => {
  const { app, cut, restore } = await startWithSwitch();
  await publish(app, video('a'));
  await listedTitles(app);
  await stopClock(app, Date.now());
  // Strapi reads the entry again for its event, and would itself end the process if that failed.
  await app.run(({ strapi, videos }, data) => {
    const announced = new Promise((resolve) =>
      strapi.eventHub.once('entry.publish', async () => resolve())
    );
    return videos.create({ data, status: 'published' }).then(() => announced);
  }, video('b'));
  await cut();
  await startClock(app);
  for (const feed of [
    '/video-sitemap.xml',
    '/video-mrss.xml',
    '/api/video-sitemap/json-ld?page=/a',
  ]) {
    expect(await app.get(feed)).toMatchObject({ status: 503, headers: { 'retry-after': '30' } });
  }
  await eventually(async () =>
    (await errorsOf(app)).some((line) => line.includes('Regenerating the feeds failed'))
  );
  await restore();
  expect(await listedTitles(app)).toEqual(['a', 'b']);
});

test('dates that pass while the server is down count, and one years ahead leaves no timer', async () => {
  const before = await project.start();
  await stopClock(before, Date.parse('2020-01-01T00:00:00Z'));
  const soon = '2020-01-02T00:00:00Z';
  await publish(before, video('expires', { expirationDate: soon }));
  await publish(before, video('starts', { publicationDate: soon }));
  await publish(before, video('lasts', { expirationDate: '2090-01-01T00:00:00Z' }));
  expect(await listedTitles(before)).toEqual(['expires', 'lasts']);
  expect(await before.stop()).toBe(0);
  const after = await project.start();
  expect(await listedTitles(after)).toEqual(['lasts', 'starts']);
  await after.logs();
  expect(await settledBuilds(after)).toEqual([]);
});

test('strapi export and import bring back the same feeds', async () => {
  const settings = { feedsUrl: 'https://www.example.com' };
  const source = await project.start({ settings });
  const { documentId } = await publish(source, video('a', { tags: ['x'] }));
  await publish(source, video('later', { publicationDate: '2090-01-01T00:00:00Z' }));
  await act(source, 'create', { data: video('draft') });
  const texts = (app) =>
    Promise.all(
      ['/video-sitemap.xml', '/video-mrss.xml'].map(
        async (feed) => (await fetchXml(app, feed)).text
      )
    );
  const exported = await texts(source);
  await settledBuilds(source);
  await project.command('export', '--no-encrypt', '--file', 'backup');

  await act(source, 'delete', { documentId });
  await publish(source, video('b'));
  expect(await listedTitles(source)).toEqual(['b']);
  await settledBuilds(source);
  await project.command('import', '--force', '--file', 'backup.tar.gz');
  expect(await texts(source)).toEqual(exported);
});

test('createMany, updateMany and deleteMany are seen at once, and raw SQL after regenerating', async () => {
  const app = await project.start();
  const other = await project.start();
  const updateMany = (title, data) =>
    app.run(({ rows }, call) => rows.updateMany(call), { where: { title }, data });
  await app.run(
    ({ rows }, data) => rows.createMany({ data }),
    ['a', 'b', 'c', 'd'].map((name) => video(name))
  );
  expect(await listedTitles(app)).toEqual(['a', 'b', 'c', 'd']);

  await updateMany('a', { title: 'A', loc: 'https://www.example.com/moved' });
  await updateMany('b', { expirationDate: '2001-01-01T00:00:00Z' });
  await updateMany('c', { publishedAt: null });
  expect(await listedTitles(app)).toEqual(['A', 'd']);
  expect((await app.get('/api/video-sitemap/json-ld?page=/moved')).body).toMatchObject([
    { name: 'A' },
  ]);
  await updateMany('c', { publishedAt: inMs(0) });
  await app.run(({ rows }) => rows.deleteMany({ where: { title: 'd' } }));
  expect(await listedTitles(other)).toEqual(['A', 'c']);

  await app.run(async ({ strapi }, { loc, thumbnailLoc, contentLoc }) => {
    const table = () => strapi.db.connection('video_sitemap_videos');
    await table().where('title', 'c').update({ title: 'C' });
    await table().insert({
      loc,
      title: 'raw',
      description: 'x',
      thumbnail_loc: thumbnailLoc,
      content_loc: contentLoc,
      published_at: new Date(),
    });
  }, video('raw'));
  await regenerate(app);
  expect(await listedTitles(other)).toEqual(['A', 'C', 'raw']);
});

test.each(['America/Los_Angeles', 'Asia/Kathmandu'])(
  'in %s, dates are the same instants',
  async (TZ) => {
    const app = await project.start({ env: { TZ } });
    await publish(
      app,
      video('now', { publicationDate: '2020-06-01T12:00:00Z', expirationDate: inMs(600_000) })
    );
    await publish(app, video('soon', { publicationDate: inMs(600_000) }));
    await publish(app, video('past', { expirationDate: inMs(-600_000) }));
    expect(await listedTitles(app)).toEqual(['now']);
    expect((await fetchXml(app, '/video-sitemap.xml')).values('video:publication_date')).toEqual([
      '2020-06-01T12:00:00Z',
    ]);
  }
);

test('an older index still leads to every video after the catalogue grows or shrinks', async () => {
  const app = await project.start();
  async function titlesBehind(index) {
    const files = [];
    for (const url of index.values('loc')) files.push(await fetchXml(app, feeds.pathOf(url)));
    return valuesIn(files, 'video:title').sort();
  }
  await seed(app, 1500);
  const small = await fetchXml(app, '/video-sitemap.xml');
  await seed(app, 4500, { from: 1500 });
  const large = await fetchXml(app, '/video-sitemap.xml');
  expect([small, large].map(({ values }) => values('loc').length)).toEqual([2, 8]);
  expect(await titlesBehind(small)).toEqual(seededTitles(6000));

  await app.run(({ rows }) =>
    rows.deleteMany({ where: { publicationDate: { $gte: new Date(1.6e12 + 500_000) } } })
  );
  expect(await titlesBehind(large)).toEqual(seededTitles(500));
  expect(await crawlSitemap(app)).toHaveLength(1);
});

test('full pages and the longest CJK text keep every file within its limits', async () => {
  const app = await project.start();
  await seed(app, 2000, { vary: (n) => ({ loc: `https://www.example.com/full/${n % 2}` }) });
  await seed(app, 1200, {
    from: 2000,
    vary: () => ({
      description: '語'.repeat(2048),
      tags: Array.from({ length: 32 }, (_, n) => `${n}`.padEnd(256, '語')),
    }),
  });
  const files = await crawlSitemap(app);
  expect(valuesIn(files, 'video:title').sort()).toEqual(seededTitles(3200));
  expect(valuesIn(files, 'loc')).toHaveLength(1202);
  expect(Math.max(...files.map(({ text }) => Buffer.byteLength(text)))).toBeLessThan(10e6);
});

test('a flood of made-up names, cursors and hosts stays within the cache limit and poisons nothing', async () => {
  const app = await project.start({ settings: { cache: { maxMegabytes: 1 } } });
  await seed(app, 3000);
  const crawl = async () =>
    [...(await crawlSitemap(app)), await fetchXml(app, '/video-mrss.xml')].map(({ text }) => text);
  const before = await crawl();
  await app.owner();

  const flood = Array.from({ length: 8 }, async (_, client) => {
    const statuses = new Set();
    for (let n = client; n < 400; n += 8) {
      const host = { headers: { host: `flood${n}.example` } };
      const answers = await Promise.all([
        app.get(`/video-sitemap-${1 + (n % 12)}-${n % 2 ** (1 + (n % 12))}.xml`),
        app.get(`/video-sitemap-${n}-..%2F${n}.xml`),
        app.get(`/video-mrss.xml?after=${n.toString(36).padStart(24, 'z')}`),
        app.get('/video-mrss.xml', host),
        app.get('/video-sitemap.xml', host),
      ]);
      for (const { status } of answers) statuses.add(status);
    }
    return [...statuses];
  });
  expect((await app.admin('GET', '/video-sitemap/overview')).body.data.counts.listed).toBe(3000);
  expect([...new Set((await Promise.all(flood)).flat())].sort()).toEqual([200, 400, 404]);

  expect(await crawl()).toEqual(before);
  await app.stop();
  expect(cacheFiles().length).toBeLessThanOrEqual(64);
  expect(cacheFiles().reduce((bytes, file) => bytes + fs.statSync(file).size, 0)).toBeLessThan(
    1.01 * 2 ** 20
  );
});
