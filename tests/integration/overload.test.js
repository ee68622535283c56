const fs = require('node:fs');
const path = require('node:path');

const { startClock, stopClock } = require('../support/clock');
const { describeOnServer } = require('../support/database');
const feeds = require('../support/feeds');
const { startMock } = require('../support/http');
const { importContent, toCsv } = require('../support/import');
const { startProxy } = require('../support/proxy');
const { useProject } = require('../support/strapi');
const { act, publish, seed, seededTitles, video } = require('../support/videos');

const { buildsIn, crawlMrss, crawlSitemap, errorsOf, eventually, fetchXml, pathOf } = feeds;
const { listedTitles, settledBuilds, sitemapTitles } = feeds;

/* Floods, huge pages and broken connections. */

const project = useProject();
const cacheFiles = () => fs.readdirSync(path.join(project.directory, '.tmp/video-sitemap'));

test('JSON-LD of a page of 10,000 videos is built once, and a 304 reads few rows', async () => {
  const app = await project.start({ execArgv: ['--max-old-space-size=512'] });
  await seed(app, 10_000, {
    vary: (n) => ({ loc: 'https://www.example.com/all', description: `${n} `.repeat(200) }),
  });
  await settledBuilds(app);
  const get = (options) => app.get('/api/video-sitemap/json-ld?page=/all', options);
  const answers = await Promise.all(Array.from({ length: 60 }, () => get()));
  expect(new Set(answers.map(({ status, headers }) => status + headers.etag)).size).toBe(1);
  expect(answers[0].body).toHaveLength(1000);

  await settledBuilds(app);
  await app.run((scope) => {
    scope.rowsRead = 0;
    scope.strapi.db.connection.on('query-response', (rows) => (scope.rowsRead += rows.length));
  });
  const known = { headers: { 'if-none-match': answers[0].headers.etag } };
  expect((await get(known)).status).toBe(304);
  expect(await app.run(({ rowsRead }) => rowsRead)).toBeLessThan(50);

  const [{ name }] = answers[0].body;
  await act(app, 'unpublish', { documentId: name.replace('v', 'doc') });
  expect((await get(known)).body.map((object) => object.name)).not.toContain(name);
});

test('JSON-LD of 80 full pages is served at once, as a static site asks for it', async () => {
  const app = await project.start();
  await seed(app, 80 * 21, { vary: (n) => ({ loc: `https://www.example.com/${n % 80}` }) });
  const answers = await Promise.all(
    Array.from({ length: 80 }, (_, n) =>
      app.get(`/api/video-sitemap/json-ld?page=https://www.example.com/${n}`)
    )
  );
  expect(answers.map(({ status, body }) => [status, body.length])).toEqual(
    Array(80).fill([200, 21])
  );
});

/** Ranges that hold videos, and that no index names. */
const madeUp = (n) => `/video-sitemap-10-${n % 1024}.xml`;

test('a crawler gets every file while 400 clients ask for made-up ones', async () => {
  const app = await project.start();
  await stopClock(app, Date.now());
  await seed(app, 12_000);
  const files = (await fetchXml(app, '/video-sitemap.xml')).values('loc').map(pathOf);
  let [next, isOver] = [0, false];
  const flood = Array.from({ length: 400 }, async () => {
    while (!isOver) await app.get(madeUp(next++));
  });
  await eventually(() => next > 400);
  const answers = await Promise.all([...files, '/video-mrss.xml'].map((file) => app.get(file)));
  isOver = true;
  await Promise.all(flood);
  expect([...new Set(answers.map(({ status }) => status))]).toEqual([200]);
});

test("made-up ranges push none of the index's files out of a small cache, after a restart too", async () => {
  const settings = { cache: { maxMegabytes: 1 } };
  const before = await project.start({ settings });
  await seed(before, 6000);
  await crawlSitemap(before);
  await settledBuilds(before);
  await before.stop();

  const app = await project.start({ settings });
  for (let n = 0; n < 1200; n += 8) {
    await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map((client) => app.get(madeUp(n + client))));
  }
  await settledBuilds(app);
  expect(await sitemapTitles(app)).toEqual(seededTitles(6000));
  expect(buildsIn(await app.logs())).toEqual([]);
});

test('new videos, which shift every mRSS page, leave no old page on disk', async () => {
  const app = await project.start({ settings: { mrss: { pageSize: 10 } } });
  await seed(app, 195);
  for (const name of 'abcd') {
    await publish(app, video(name));
    await crawlMrss(app);
  }
  await app.stop();
  expect(cacheFiles().filter((name) => name.includes('mrss'))).toHaveLength(20);
});

describe('an import', () => {
  const VIDEOS = toCsv(Array.from({ length: 5000 }, (_, n) => video(`v${n}`)));
  const jobOf = async (app) => (await app.admin('GET', '/video-sitemap/jobs/import')).body.data;

  async function startImport(app) {
    const body = new FormData();
    body.append('files', new Blob([VIDEOS]), 'videos.csv');
    const headers = { authorization: `Bearer ${(await app.owner()).token}` };
    await fetch(`${app.url}/video-sitemap/jobs/import`, { method: 'POST', headers, body });
    await eventually(async () => (await app.run(({ rows }) => rows.count())) > 0);
  }
  const endOf = (app) =>
    eventually(async () => {
      const job = await jobOf(app);
      return job.state !== 'running' && job;
    });

  test('lets requests through while it looks for the missing videos of a long list', async () => {
    const app = await project.start();
    await importContent(app, VIDEOS, { name: 'long' });
    await app.run(({ strapi }) => {
      let turn = 0;
      const count = () => (turn++, setImmediate(count).unref());
      count();
      globalThis.turns = [];
      strapi.db.connection.on('query', ({ sql }) => {
        if (/list_entries.*is_imported. = /.test(sql)) globalThis.turns.push(turn);
      });
    });
    await importContent(app, toCsv([video('v0')]), { name: 'long' });
    const turns = await app.run(() => globalThis.turns);
    expect(turns.length).toBeGreaterThan(4);
    expect(turns).toEqual([...new Set(turns)]);
  });

  test('leaves nothing in the temporary folder after kill -9', async () => {
    const TMPDIR = path.dirname(project.write('temporary/.keep', ''));
    const app = await project.start({ env: { TMPDIR } });
    await startImport(app);
    await app.kill();
    expect(fs.readdirSync(TMPDIR)).toEqual(['.keep']);
  });

  test('fails with a short message and a log line when the database keeps refusing', async () => {
    const app = await project.start();
    await startImport(app);
    await app.run(({ strapi }) =>
      strapi.db.connection.schema.renameTable('video_sitemap_videos', 'away')
    );
    const { state, error } = await endOf(app);
    expect([state, error.length < 600]).toEqual(['failed', true]);
    expect(await errorsOf(app)).toContainEqual(expect.stringContaining('The import job failed'));
  });

  test('stops following next links that bring nothing new', async () => {
    const mock = await startMock({
      '*': (url) => ({
        body: `<rss><channel><link xmlns="http://www.w3.org/2005/Atom" rel="next" href="${url.pathname}x"/>
          <item><title>A</title><link>https://www.example.com/a</link>
          <enclosure type="video/mp4" url="https://cdn.example.com/a.mp4"/></item></channel></rss>`,
        status: url.pathname.length > 50 ? 404 : 200,
      }),
    });
    const app = await project.start({ settings: { outbound: { allowedHosts: [mock.host] } } });
    const result = await app
      .run(
        ({ strapi }, url) => strapi.plugin('video-sitemap').service('import').importUrl(url),
        mock.url
      )
      .finally(mock.close);
    expect([result.created, mock.requests.length]).toEqual([1, 11]);
    expect(result.problems.at(-1).message).toContain('nothing new');
  });

  describeOnServer('whose connection drops', () => {
    test.each([
      ['a batch', /insert into .video_sitemap_videos/],
      ['its progress', /update .strapi_core_store_settings/],
    ])('while it writes %s goes on to its end', async (_, sql) => {
      const proxy = await startProxy(project.database);
      const app = await project.start({ env: proxy.env });
      await startImport(app);
      proxy.dropAt(sql);
      expect(await endOf(app)).toMatchObject({ state: 'done', result: { created: 5000 } });
      expect([proxy.waiting(), await app.run(({ rows }) => rows.count())]).toEqual([0, 5000]);
      expect(await app.logs()).toContainEqual(expect.stringMatching(/^warn: \[video-sitemap]/));
    });
  });
});

describeOnServer('connections that go silent during builds', () => {
  test('cost those requests a 503 and a log line, and then every feed recovers', async () => {
    const proxy = await startProxy(project.database);
    const app = await project.start({ env: proxy.env });
    await stopClock(app, Date.now());
    await seed(app, 1500);
    const files = (await fetchXml(app, '/video-sitemap.xml')).values('loc').map(pathOf);
    files.forEach(() => proxy.silenceAt(/select .*thumbnail_loc.*page_hash/));

    const signal = AbortSignal.timeout(30_000);
    const answers = await Promise.all(files.map((file) => fetch(app.url + file, { signal })));
    expect(answers.map(({ status }) => status)).toEqual([503, 503]);
    expect(await errorsOf(app)).toContainEqual(
      expect.stringContaining(`${files[0]} is unavailable`)
    );
    await startClock(app);
    expect(await listedTitles(app)).toEqual(seededTitles(1500));
  });
});
