const { CATEGORY, POST, TYPE_FILES } = require('../support/content-types');
const { eventually, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { startMock } = require('../support/http');
const { drafts, toMrss } = require('../support/import');
const { manager, own } = require('../support/roles');
const { useProject } = require('../support/strapi');
const { actOn, callService, publish, video } = require('../support/videos');

const project = useProject({ files: TYPE_FILES });

const SITE = { name: 'siteUrl', value: 'https://www.example.com' };
const source = (value) => ({ group: 'sources', name: POST, value });
const save = (user, ...changes) => user('POST', '/video-sitemap/settings', { changes });
const viewOf = async (user) => (await user('GET', '/video-sitemap/settings')).body.data;
const post = (app, slug, more) =>
  actOn(app, POST, 'create', {
    data: { title: slug, slug, link: 'https://youtu.be/aaaaaaaaaaa', ...more },
    status: 'published',
  });
const pagesOf = async (app) => (await fetchXml(app, '/video-sitemap.xml')).values('loc').sort();

test('a source is previewed, backfilled, changed and removed with no restart, on every instance', async () => {
  const [app, other] = await project.startPair();
  const category = await actOn(app, CATEGORY, 'create', {
    data: { slug: 'bread' },
    status: 'published',
  });
  await post(app, 'a', { category: category.documentId });
  const preview = await app.admin('POST', '/video-sitemap/settings/preview', {
    source: { uid: POST, page: '/:slug' },
    siteUrl: SITE.value,
  });
  expect([preview.body.data, await drafts(app)]).toMatchObject([
    { entries: 1, videos: [{ page: 'https://www.example.com/a', problems: [] }] },
    [],
  ]);

  await save(app.admin, SITE, source({ page: '/:slug' }), {
    group: 'feeds',
    name: 'site',
    value: { host: 'www.example.com' },
  });
  await eventually(async () => (await pagesOf(app)).length);
  // The other instance may not have heard of the source yet.
  await post(other, 'b', { category: category.documentId });
  await eventually(
    async () =>
      (await other.get('/video-site-sitemap.xml')).status === 200 &&
      (await pagesOf(other)).length === 2
  );
  expect(await listedTitles(other, 'site')).toEqual(['a', 'b']);
  if (other !== app) await other.stop();

  await save(app.admin, source({ page: '/:category.slug/:slug' }));
  await eventually(async () => (await pagesOf(app)).every((page) => page.includes('/bread/')));
  await actOn(app, CATEGORY, 'update', {
    documentId: category.documentId,
    data: { slug: 'cake' },
    status: 'published',
  });
  await settledBuilds(app);
  expect(await pagesOf(app)).toEqual(
    ['a', 'b'].map((slug) => `https://www.example.com/cake/${slug}`)
  );

  await save(app.admin, source(null), { group: 'feeds', name: 'site', value: null });
  await eventually(async () => !(await drafts(app)).length);
  expect((await app.get('/video-site-sitemap.xml')).status).toBe(404);
});

test('a source that is removed during its backfill leaves no video', async () => {
  const app = await project.start();
  const rows = Array.from({ length: 400 }, (_, n) => ({
    title: 'T',
    slug: `p${n}`,
    body: [1, 2, 3, 4].map((at) => `/${at}.mp4`).join('\n\n'),
  }));
  await app.run(
    ({ strapi }, [uid, data]) => strapi.db.query(uid).createMany({ data }),
    [POST, rows]
  );
  const count = () => app.run(({ rows }) => rows.count());
  await save(app.admin, SITE, source({ page: '/:slug' }));
  await eventually(count);
  await save(app.admin, source(null));
  await eventually(async () => !(await count()));
});

test('a source that is new in config/plugins is backfilled, and one that cannot work stops the boot', async () => {
  const before = await project.start();
  await post(before, 'a');
  await before.stop();
  const start = (page) =>
    project.start({ settings: { siteUrl: SITE.value, sources: [{ uid: POST, page }] } });
  await expect(start('/:secret')).rejects.toThrow(
    'sources[0].page: "secret" is not a public attribute'
  );
  const app = await start('/:slug');
  await eventually(async () => (await pagesOf(app)).length);
  expect(await listedTitles(app)).toEqual(['a']);
});

test('config/plugins wins, wrong values are refused, and secrets are not sent back', async () => {
  const mock = await startMock({ '*': { body: toMrss([video('a')]) } });
  const app = await project.start({
    settings: { mrss: { title: 'From the file' }, outbound: { allowedHosts: [mock.host] } },
  });
  const refusals = [];
  for (const change of [
    { group: 'mrss', name: 'title', value: 'Mine' },
    { name: 'outbound', value: { allowedHosts: ['localhost'] } },
    { name: 'siteUrl', value: 'example.com/path' },
    { group: 'feeds', name: 'no good', value: {} },
    source({ page: 'https://www.example.com/:nothing' }),
    source({ page: '/:slug' }),
  ]) {
    const { error } = (await save(app.admin, change)).body;
    refusals.push(error.details.errors?.[0].path.at(-1) ?? error.status);
  }
  expect(refusals).toEqual([403, 'outbound', 'siteUrl', 'feeds', 'page', 'siteUrl']);

  const schedule = (value) => ({ group: 'imports', name: 'partner', value });
  await save(
    app.admin,
    { name: 'youtubeApiKey', value: 'hush' },
    { group: 'mrss', name: 'description', value: 'From the page' },
    schedule({ url: `${mock.url}/?token=hush` })
  );
  expect(
    (await save(app.admin, { ...schedule({ url: mock.url }), name: 'no good' })).text
  ).not.toContain('hush');
  const view = await viewOf(app.admin);
  expect([JSON.stringify(view).includes('hush'), view.fixed]).toEqual([
    false,
    expect.arrayContaining(['mrss.title']),
  ]);
  await save(
    app.admin,
    schedule({ ...view.values.imports.partner, publish: true, everyMinutes: 0.02 })
  );
  await eventually(async () => (await pagesOf(app)).length).finally(mock.close);
  expect(mock.requests.at(-1).query.get('token')).toBe('hush');
  const { values } = await fetchXml(app, '/video-mrss.xml');
  expect([values('channel/title'), values('channel/description')]).toEqual([
    ['From the file'],
    ['From the page'],
  ]);
});

test('nobody makes a source of what they may not read, or schedules what they may not publish', async () => {
  const app = await project.start({ settings: { siteUrl: SITE.value } });
  const fields = [
    'title',
    'slug',
    'summary',
    'link',
    'body',
    'html',
    'blocks',
    'data',
    'files',
    'zone',
    'category',
  ];
  const reading = (more) => ({
    action: 'plugin::content-manager.explorer.read',
    subject: POST,
    properties: { fields },
    ...more,
  });
  async function statusFor(rights, change = source({ page: '/:slug' })) {
    return (await save(await app.createAdmin(rights), change)).status;
  }
  const settings = own('settings');
  const schedule = (publish) => ({
    group: 'imports',
    name: 'partner',
    value: { url: 'https://example.com/feed', publish },
  });
  const drafting = manager(['read', 'create', 'update'], { locales: ['en'] });
  expect([
    await statusFor([reading()]),
    await statusFor(settings),
    await statusFor([...settings, reading({ conditions: ['admin::is-creator'] })]),
    await statusFor([...settings, reading({ properties: { fields: ['title', 'slug'] } })]),
    await statusFor([...settings, reading()], source({ page: '/:slug', fields: ['category'] })),
    await statusFor([...settings, ...drafting], schedule(true)),
    await statusFor([...settings, reading()]),
    await statusFor([...settings, ...drafting], schedule(false)),
  ]).toEqual([403, 403, 403, 403, 403, 403, 200, 200]);
});

test('the first pick sets mediaUrl, which the URLs of earlier picks then follow', async () => {
  const app = await project.start();
  await publish(app, video('a', { contentLoc: 'http://localhost:1337/uploads/a_0123456789.mp4' }));
  const editor = await app.createAdmin(manager(['read', 'update'], { locales: ['en'] }));
  for (const url of ['http://localhost:1337', 'https://other.example.com']) {
    expect((await editor('POST', '/video-sitemap/media-url', { url })).body.data.mediaUrl).toBe(
      'http://localhost:1337'
    );
  }
  await save(app.admin, { name: 'mediaUrl', value: 'https://cms.example.com' });
  await settledBuilds(app);
  expect((await fetchXml(app, '/video-sitemap.xml')).values('video:content_loc')).toEqual([
    'https://cms.example.com/uploads/a_0123456789.mp4',
  ]);
});

test("an upload in an entry's text follows mediaUrl", async () => {
  const app = await project.start();
  const mediaUrl = (value) => ({ name: 'mediaUrl', value });
  await save(app.admin, SITE, mediaUrl('https://old.example.com'), source({ page: '/:slug' }));
  await post(app, 'a', {
    link: null,
    body: '<video src="https://old.example.com/uploads/a.mp4" poster="/a.jpg"></video>',
  });
  await save(app.admin, mediaUrl('https://new.example.com'));
  await settledBuilds(app);
  await callService(app, 'sources', 'sync');
  expect((await fetchXml(app, '/video-sitemap.xml')).values('video:content_loc')).toEqual([
    'https://new.example.com/uploads/a.mp4',
  ]);
});
