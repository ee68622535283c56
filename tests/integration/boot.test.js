const { execFileSync } = require('node:child_process');

const { FIELD_NAMES } = require('../../server/src/shared');
const { ROOT } = require('../support/environment');
const { eventually, fetchXml, listedTitles, sitemapTitles } = require('../support/feeds');
const { UID, useProject } = require('../support/strapi');
const { act, publish, seed, seededTitles, video } = require('../support/videos');

const project = useProject();

test.each([
  [{ siteUrl: 'www.example.com' }, 'siteUrl must be an origin'],
  [{ pageSize: 5 }, 'unknown setting in the config: pageSize'],
  [{ sources: [{ uid: 'api::no.no', toVideos: () => [] }] }, 'sources[0].uid'],
  [
    { sources: [{ uid: 'api::article.article', populate: ['nothing'], toVideos: () => [] }] },
    'sources[0].populate',
  ],
])('the setting %j stops the boot', async (settings, message) => {
  await expect(project.start({ settings })).rejects.toThrow(message);
});

test('a boot with the plugin disabled keeps the videos', async () => {
  const before = await project.start();
  await publish(before, video('a'));
  await before.stop();
  const without = await project.start({ enabled: false });
  expect((await without.get('/video-sitemap.xml')).status).toBe(404);
  await without.stop();
  expect(await listedTitles(await project.start())).toEqual(['a']);
});

test("a user's own fields live beside ours, even those that their copy of the schema lacks", async () => {
  project.write('src/extensions/video-sitemap/content-types/video/schema.json', {
    attributes: {
      title: { type: 'string' },
      season: { type: 'integer', default: 1 },
      article: { type: 'relation', relation: 'oneToOne', target: 'api::article.article' },
    },
    indexes: [],
  });
  const app = await project.start();
  const article = await app.run(({ strapi }) =>
    strapi.documents('api::article.article').create({ data: { title: 'A' }, status: 'published' })
  );
  const { documentId } = await publish(
    app,
    video('a', { season: 3, article: article.documentId, duration: 5 })
  );
  expect((await fetchXml(app, '/video-sitemap.xml')).values('video:duration')).toEqual(['5']);
  const { body } = await app.admin(
    'GET',
    '/content-manager/content-types/plugin::video-sitemap.video/configuration'
  );
  expect(
    body.data.contentType.layouts.edit
      .flat()
      .slice(-3)
      .map(({ name }) => name)
  ).toEqual(['thumbnailHeight', 'season', 'article']);

  const file = project.write(
    'videos.csv',
    `loc,contentLoc,category\n${video('a').loc},${video('a').contentLoc},Added\n`
  );
  await app.run(
    ({ strapi }, file) =>
      strapi.plugin('video-sitemap').service('import').importFile(file, { publish: true }),
    file
  );
  await app.stop();
  await (await project.start({ enabled: false })).stop();
  const live = await act(await project.start(), 'findOne', {
    documentId,
    status: 'published',
    populate: 'article',
  });
  expect(live).toMatchObject({ category: 'Added', season: 3, article: { title: 'A' } });
});

test('the Content Manager starts with labels, hints and a layout that holds every field', async () => {
  const app = await project.start();
  const { body } = await app.admin('GET', `/content-manager/content-types/${UID}/configuration`);
  const { metadatas, layouts } = body.data.contentType;
  expect(metadatas.loc.edit).toMatchObject({
    label: 'Page URL',
    description: expect.stringContaining('page of your site'),
  });
  expect(
    layouts.edit
      .flat()
      .map(({ name }) => name)
      .sort()
  ).toEqual(FIELD_NAMES.toSorted());
});

test('paths follow siteUrl as it is changed, removed and given again', async () => {
  const start = (siteUrl) =>
    project.start({ settings: { siteUrl, feeds: { two: { host: 'two.example' } } } });
  const first = await start('https://one.example');
  await seed(first, 1100, { vary: (n) => ({ loc: `/watch/${n}` }) });
  await sitemapTitles(first);
  await first.stop();

  const without = await start(undefined);
  await eventually(
    async () =>
      (await without.admin('GET', '/video-sitemap/overview')).body.data.counts.leftOut === 1100
  );
  await eventually(
    async () => (await fetchXml(without, '/video-sitemap.xml')).values('urlset').length
  );
  await without.stop();

  const second = await start('https://two.example');
  await eventually(
    async () => (await sitemapTitles(second, '/video-two-sitemap.xml')).length === 1100
  );
  expect(await listedTitles(second)).toEqual(seededTitles(1100));
  expect((await fetchXml(second, '/video-mrss.xml')).values('link')[0]).toBe(
    'https://two.example/watch/1099'
  );
});

test('named feeds come and go, also while the table changes', async () => {
  const schema = 'src/extensions/video-sitemap/content-types/video/schema.json';
  for (const [tag, attributes] of [
    ['x', { season: { type: 'integer' } }],
    ['x', { season: { type: 'text' } }],
    ['y', {}],
  ]) {
    project.write(schema, { attributes });
    const app = await project.start({ settings: { feeds: { tagged: { tag } } } });
    await publish(app, video(tag, { tags: [tag] }));
    expect(await sitemapTitles(app, '/video-tagged-sitemap.xml')).toEqual([tag]);
    expect(
      (await app.logs()).filter(
        (line) => !line.startsWith('debug') && line.includes('[video-sitemap]')
      )
    ).toEqual([]);
    await app.stop();
  }
});

test('the demo has a favicon, and the package can be required', async () => {
  expect((await (await project.start()).get('/favicon.ico')).status).toBe(200);
  execFileSync(process.execPath, ['-e', "require('strapi-plugin-video-sitemap')"], { cwd: ROOT });
});
