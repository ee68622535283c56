const fs = require('node:fs');
const path = require('node:path');

const { ROOT } = require('../support/environment');
const { crawlSitemap, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { importContent, toCsv } = require('../support/import');
const { useProject } = require('../support/strapi');
const { act, publish, seed, seededTitles, video } = require('../support/videos');

/* Rows outlive the settings and the code under which they were written. */

const project = useProject();

const FEEDS = { site: { host: 'www.example.com' }, baking: { category: 'Baking' } };
const startAt = (siteUrl) => project.start({ settings: { siteUrl, feeds: FEEDS } });
const seedPaths = (app, count) =>
  seed(app, count, { vary: (n) => ({ loc: `/watch/${n}`, category: 'Baking' }) });
const everyFeed = (app) =>
  Promise.all(['', ...Object.keys(FEEDS)].map((name) => listedTitles(app, name)));
const leftOutIn = async (app) =>
  (await app.admin('GET', '/video-sitemap/overview')).body.data.counts.leftOut;

test('feeds are right at once when siteUrl goes and comes back, and no row is written', async () => {
  const stamps = (app) =>
    app.run(({ rows }) => rows.findMany({ select: ['stamp'], orderBy: 'id' }));
  const without = await startAt(undefined);
  await seedPaths(without, 1200);
  expect([await everyFeed(without), await leftOutIn(without)]).toEqual([[[], [], []], 1200]);
  const before = await stamps(without);
  await without.kill();

  const right = await startAt('https://www.example.com');
  expect(await everyFeed(right)).toEqual(Array(3).fill(seededTitles(1200)));
  expect([await leftOutIn(right), await stamps(right)]).toEqual([0, before]);
});

test('what an instance with other settings publishes is in every feed of this one', async () => {
  const [old, current] = [
    await startAt('https://old.example'),
    await startAt('https://www.example.com'),
  ];
  await publish(old, video('a', { loc: '/a', category: 'Baking' }));
  expect([await everyFeed(old), await everyFeed(current)]).toEqual([
    [['a'], [], ['a']],
    [['a'], ['a'], ['a']],
  ]);
});

test('videos that only one siteUrl breaks come back under another', async () => {
  const staging = await startAt('https://staging.example.org');
  await seed(staging, 1100, {
    vary: (n) => ({ loc: `/watch/${n}`, uploader: 'U', uploaderInfo: 'https://example.com/u' }),
  });
  await settledBuilds(staging);
  expect(await leftOutIn(staging)).toBe(1100);
  await staging.stop();
  const production = await startAt('https://www.example.com');
  expect([await leftOutIn(production), await listedTitles(production, 'site')]).toEqual([
    0,
    seededTitles(1100),
  ]);
});

test("content exported from staging is in production's feeds, and no lastmod goes back", async () => {
  const staging = await startAt('https://staging.example.com');
  await seedPaths(staging, 1100);
  await settledBuilds(staging);
  await staging.stop();
  await project.command('export', '--no-encrypt', '--only', 'content', '--file', 'staging');

  const before = await startAt('https://www.example.com');
  await act(before, 'publish', { documentId: 'doc1' });
  const lastmods = async (app) =>
    (await fetchXml(app, '/video-sitemap.xml')).values('lastmod').map(Date.parse);
  const newest = Math.max(...(await lastmods(before)));
  await settledBuilds(before);
  await before.stop();
  await project.command('import', '--force', '--only', 'content', '--file', 'staging.tar.gz');

  const after = await startAt('https://www.example.com');
  expect(await everyFeed(after)).toEqual(Array(3).fill(seededTitles(1100)));
  expect(Math.min(...(await lastmods(after)))).toBeGreaterThan(newest);
});

test('an import finds a video by its URLs or its paths, whichever siteUrl it was saved under', async () => {
  const old = await startAt('https://old.example');
  await publish(old, video('a', { loc: '/watch/a' }));
  await publish(old, video('b'));
  const app = await startAt('https://www.example.com');
  const file = toCsv([video('a'), video('b', { loc: '/watch/b' })]);
  expect(await importContent(app, file)).toMatchObject({ created: 0, unchanged: 2 });
});

test('changed code of the same version does not serve the XML of the old', async () => {
  const before = await project.start();
  await publish(before, video('a'));
  const [{ etag }] = await crawlSitemap(before);
  await settledBuilds(before);
  await before.stop();

  const build = path.join(project.directory, 'patched');
  for (const name of ['package.json', 'strapi-server.js', 'dist/server']) {
    fs.cpSync(path.join(ROOT, name), path.join(build, name), { recursive: true });
  }
  const bundle = path.join(build, 'dist/server/index.js');
  fs.writeFileSync(bundle, fs.readFileSync(bundle, 'utf8').replaceAll('video:title', 'video:name'));
  const [after] = await crawlSitemap(await project.start({ build }));
  expect([after.values('video:name'), after.etag === etag]).toEqual([['a'], false]);
});
