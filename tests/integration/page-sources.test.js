const { CATEGORY, HOME, MUX, POST, TYPE_FILES, clearTypes } = require('../support/content-types');
const { errorsOf, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { drafts } = require('../support/import');
const { removeUpload, upload } = require('../support/library');
const { useStrapi } = require('../support/strapi');
const { actOn, addLocale, callService } = require('../support/videos');

/* Sources without code. No provider can be reached here. */

const ARTICLE = 'api::article.article';
const app = useStrapi({
  files: TYPE_FILES,
  settings: {
    siteUrl: 'https://www.example.com',
    mediaUrl: 'https://cms.example.com',
    sources: [
      { uid: POST, page: '/blog/:slug', fields: ['*', 'mux', 'category'] },
      {
        uid: ARTICLE,
        page: { en: '/articles/:slug.html', fr: 'https://fr.example.com/:locale/:documentId' },
      },
      { uid: HOME, page: '/' },
    ],
  },
});
beforeAll(async () => {
  for (const code of ['fr', 'de']) await addLocale(app, code);
});
afterEach(async () => {
  await clearTypes(app, [POST, CATEGORY, MUX, HOME, ARTICLE]);
  expect(await errorsOf(app)).toEqual([]);
});

const link = (letter) => `https://youtu.be/${letter.repeat(11)}`;
const player = (letter) => `https://www.youtube.com/embed/${letter.repeat(11)}`;
const save = (uid, data, more) =>
  actOn(app, uid, more?.documentId ? 'update' : 'create', { data, status: 'published', ...more });
const post = (data, more) => save(POST, { title: 'Post', slug: 'a', ...data }, more);
const inSitemap = async (tag) => (await fetchXml(app, '/video-sitemap.xml')).values(tag).sort();
const panelOf = async (uid, { documentId, locale }, user = app.admin) =>
  (
    await user(
      'GET',
      `/video-sitemap/entry?uid=${uid}&documentId=${documentId}${locale ? `&locale=${locale}` : ''}`
    )
  ).body.data;
const write = (uid, method, params) =>
  app
    .run(
      ({ strapi }, [uid, method, params]) => strapi.db.query(uid)[method](params),
      [uid, method, params]
    )
    .then(() => settledBuilds(app));

test('videos are found in every kind of field, once each, and never in a private one', async () => {
  const files = [await upload(app, 'clip.mp4'), await upload(app, 'cover.png', [120, 80])];
  await post({
    link: link('a'),
    body: `${link('b')}\n\n<iframe src="${player('b')}?rel=0"></iframe>`,
    html: `<figure class="media"><oembed url="${link('c')}"></oembed></figure>`,
    blocks: [{ type: 'paragraph', children: [{ type: 'text', text: link('d') }] }],
    data: { provider: 'youtube', url: link('e') },
    zone: [{ __component: 'shared.clip', title: 'In a zone', file: '/z.mp4', thumbnail: '/z.jpg' }],
    secret: link('s'),
    files: files.map(({ id }) => id),
  });
  expect(await inSitemap('video:player_loc')).toEqual([...'abcde'].map(player));
  expect(await inSitemap('loc')).toEqual(['https://www.example.com/blog/a']);
  expect(
    await drafts(app, { filters: { contentLoc: { $notNull: true } }, sort: 'contentLoc' })
  ).toMatchObject([
    {
      title: 'clip',
      contentLoc: files[0].url,
      fileSize: '3000',
      thumbnailLoc: files[1].url,
      thumbnailWidth: 120,
    },
    { title: 'In a zone', thumbnailLoc: '/z.jpg', thumbnailWidth: null },
  ]);
  expect(await callService(app, 'sources', 'sync')).toMatchObject({
    created: 0,
    updated: 0,
    removed: 0,
  });
});

test.each([
  [{ summary: 'In short.', body: 'At length.' }, 'In short.'],
  [{ body: `${link('a')}\n\nAt **length**.` }, 'At length.'],
  [{}, 'Post'],
])('the description of %j is %j', async (data, description) => {
  await post({ link: link('a'), ...data });
  expect(await drafts(app, { status: 'published' })).toMatchObject([
    { title: 'Post', description },
  ]);
});

test('a page is made for each locale, and an empty part gives a report and no video', async () => {
  const { documentId } = await save(ARTICLE, { title: 'A', slug: '../é ?x/2', body: link('a') });
  for (const locale of ['fr', 'de']) {
    await save(ARTICLE, { title: locale, body: link('a') }, { documentId, locale });
  }
  expect(await inSitemap('loc')).toEqual([
    `https://fr.example.com/fr/${documentId}`,
    'https://www.example.com/articles/%C3%A9%20%3Fx/2.html',
  ]);
  expect(await panelOf(ARTICLE, { documentId, locale: 'de' })).toMatchObject({
    videos: [],
    unmade: [{ problems: [{ code: 'noPageInLocale' }] }],
  });

  const unnamed = await post({ slug: null, link: link('b') });
  expect(await panelOf(POST, unnamed)).toMatchObject({
    videos: [],
    unmade: [{ problems: [{ values: { attribute: 'slug' } }] }],
  });
  expect((await app.admin('GET', '/video-sitemap/overview')).body.data.counts.leftOut).toBe(2);
});

test('a guid outlives a rewritten link, a new slug and an unpublish, and a draft changes nothing', async () => {
  const { documentId } = await post({ link: link('a') });
  const guids = async () => (await fetchXml(app, '/video-mrss.xml')).values('guid');
  const before = await guids();
  await post({ link: link('b') }, { documentId, status: 'draft' });
  expect(await inSitemap('video:player_loc')).toEqual([player('a')]);
  await post({ link: `${player('a')}?start=5`, slug: 'b' }, { documentId });
  expect(await guids()).toEqual(before);
  await actOn(app, POST, 'unpublish', { documentId });
  expect(await guids()).toEqual([]);
  await actOn(app, POST, 'publish', { documentId });
  expect(await guids()).toEqual(before);
});

test("a broken video is left out, and its entry's panel says why to whoever may read that", async () => {
  const entry = await post({ link: '/no-picture.mp4' });
  const reader = await app.createAdmin([
    {
      action: 'plugin::content-manager.explorer.read',
      subject: POST,
      properties: { fields: ['title'] },
    },
  ]);
  expect(await panelOf(POST, entry, reader)).toMatchObject({
    videos: [{ listing: { state: 'leftOut', problems: [{ field: 'thumbnailLoc' }] } }],
  });
  const [draft] = await drafts(app);
  await app.admin('POST', '/video-sitemap/check', { ...draft, values: draft });
  const findingsFor = async (user) => (await panelOf(POST, entry, user)).videos[0].findings;
  expect([(await findingsFor()).length > 0, await findingsFor(reader)]).toEqual([true, []]);
  expect((await reader('GET', `/video-sitemap/entry?uid=${ARTICLE}`)).status).toBe(403);
  expect(await panelOf(CATEGORY, entry)).toBeNull();
  expect((await app.admin('GET', '/video-sitemap/overview')).body.data.counts).toMatchObject({
    listed: 0,
    leftOut: 1,
  });
});

test('a link that expires is reported, and one with a lasting token is listed', async () => {
  const body = [
    'https://stream.mux.com/a.m3u8?token=eyJa',
    'https://cdn.example.com/a.mp4?Expires=1&Signature=a',
    'https://cdn.example.com/b.mp4?token=1',
  ];
  const entry = await post({ body: body.join('\n\n') });
  expect([await drafts(app), (await panelOf(POST, entry)).unmade]).toMatchObject([
    [{ contentLoc: body[2] }],
    [{ problems: [{ code: 'signedPlayback' }] }],
  ]);
});

test('an entry whose video the app refuses to store holds up no other', async () => {
  await app.run(({ strapi, require }) => {
    const { errors } = require('@strapi/utils');
    globalThis.unsubscribe = strapi.db.lifecycles.subscribe({
      models: ['plugin::video-sitemap.video'],
      beforeCreateMany({ params }) {
        if (params.data.some(({ title }) => title === 'b')) {
          throw new errors.ApplicationError('Not b');
        }
      },
    });
  });
  await write(POST, 'createMany', {
    data: ['a', 'b', 'c'].map((slug) => ({ title: slug, slug, link: link(slug) })),
  });
  expect([await listedTitles(app), await callService(app, 'sources', 'sync')]).toMatchObject([
    ['a', 'c'],
    { problems: 1 },
  ]);
  await app.run(() => globalThis.unsubscribe());
  expect(await callService(app, 'sources', 'sync')).toMatchObject({ problems: 0 });
});

test('a single type is followed through the Content Manager', async () => {
  const path = `/content-manager/single-types/${HOME}/actions`;
  await app.admin('POST', `${path}/publish`, { title: 'Home', link: link('a') });
  expect([await inSitemap('loc'), await listedTitles(app)]).toEqual([
    ['https://www.example.com/'],
    ['Home'],
  ]);
  await app.admin('POST', `${path}/unpublish`, {});
  expect(await listedTitles(app)).toEqual([]);
});

test('a related entry counts while it is published, from whichever side it is linked', async () => {
  const entry = await post({});
  const { documentId } = await save(
    CATEGORY,
    { trailer: link('a'), posts: [entry.documentId] },
    { status: 'draft' }
  );
  const after = async (action, data, status) => {
    await actOn(app, CATEGORY, action, { documentId, data, status });
    await settledBuilds(app);
    return inSitemap('video:player_loc');
  };
  expect(await after('update', { slug: 'a' })).toEqual([]);
  expect(await after('publish')).toEqual([player('a')]);
  expect(await after('update', { trailer: link('b') })).toEqual([player('a')]);
  expect(await after('publish')).toEqual([player('b')]);
  expect(await after('unpublish')).toEqual([]);
});

test('a Mux asset is followed through strapi.db, from not ready to deleted', async () => {
  const { id, documentId } = await save(MUX, { title: 'Asset', isReady: false });
  const entry = await post({ mux: documentId });
  expect((await panelOf(POST, entry)).unmade).toMatchObject([{ problems: [{ code: 'notReady' }] }]);
  await write(MUX, 'update', {
    where: { id },
    data: { playback_id: 'abc123', isReady: true, duration: 23.857 },
  });
  expect([await inSitemap('video:content_loc'), await inSitemap('video:duration')]).toEqual([
    ['https://stream.mux.com/abc123.m3u8'],
    ['24'],
  ]);
  await write(MUX, 'updateMany', { where: { id }, data: { signed: true } });
  expect((await panelOf(POST, entry)).unmade).toMatchObject([
    { problems: [{ code: 'signedPlayback' }] },
  ]);
  await write(MUX, 'delete', { where: { id } });
  expect(await panelOf(POST, entry)).toMatchObject({ videos: [], unmade: [] });
});

test('entries written with strapi.db are followed', async () => {
  await write(POST, 'createMany', {
    data: ['a', 'b', 'c'].map((slug) => ({ title: slug, slug, link: link(slug) })),
  });
  await write(POST, 'update', { where: { slug: 'a' }, data: { title: 'A' }, select: ['id'] });
  await write(POST, 'update', { where: { slug: 'b' }, data: { publishedAt: null } });
  expect(await listedTitles(app)).toEqual(['A', 'c']);
  await write(POST, 'deleteMany', { where: { slug: 'c' } });
  expect(await listedTitles(app)).toEqual(['A']);
});

test("an entry's files are followed, as fields and as URLs in its text", async () => {
  const [inField, inText, cover] = [
    await upload(app, 'a.mp4'),
    await upload(app, 'b.mp4'),
    await upload(app, 'c.png', [120, 80]),
  ];
  const entry = await post({
    files: [inField.id, cover.id],
    body: `[b](http://localhost:1337${inText.url})`,
  });
  await upload(app, 'd.png', [240, 160], { replaces: cover });
  await settledBuilds(app);
  expect((await fetchXml(app, '/video-mrss.xml')).values('media:thumbnail@width')).toEqual([
    '240',
    '240',
  ]);
  expect(await inSitemap('video:content_loc')).toEqual(
    [inField, inText].map(({ url }) => `https://cms.example.com${url}`)
  );
  for (const file of [inField, inText]) await removeUpload(app, file);
  await settledBuilds(app);
  await actOn(app, POST, 'publish', { documentId: entry.documentId });
  expect((await panelOf(POST, entry)).videos).toMatchObject([
    { listing: { problems: [{ code: 'fileDeleted' }] } },
  ]);
  expect(await listedTitles(app)).toEqual([]);
});

test('fifty entries of 330 videos are synced twice', async () => {
  const body = (n) =>
    Array.from(
      { length: 330 },
      (_, at) => `<video src="/${n}-${at}.mp4" poster="/p.jpg"></video>`
    ).join('\n');
  await app.run(
    ({ strapi }, rows) =>
      strapi.db
        .connection('posts')
        .insert(rows.map((row) => ({ ...row, published_at: new Date() }))),
    Array.from({ length: 50 }, (_, n) => ({
      document_id: `p${n}`,
      title: 'T',
      slug: `p${n}`,
      body: body(n),
    }))
  );
  expect(await callService(app, 'sources', 'sync')).toMatchObject({ created: 16_500 });
  expect(await callService(app, 'sources', 'sync')).toEqual({
    entries: 50,
    created: 0,
    updated: 0,
    removed: 0,
    problems: 0,
  });
});

test('the videos of a type without locales outlive their locale', async () => {
  await post({ link: link('a') });
  const change = (work) =>
    app.run(
      ({ strapi }, work) => (0, eval)(work)(strapi.plugin('i18n').service('locales')),
      String(work)
    );
  await change((locales) => locales.setDefaultLocale({ code: 'fr' }));
  await callService(app, 'sources', 'sync');
  expect(await drafts(app, { locale: '*' })).toMatchObject([{ locale: 'en' }]);
  await change(async (locales) => locales.delete(await locales.findByCode('en')));
  expect([await listedTitles(app), await drafts(app, { locale: '*' })]).toMatchObject([
    ['Post'],
    [{ locale: 'fr' }],
  ]);
});
