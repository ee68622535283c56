const { parseRssFeed } = require('feedsmith');
const { holdDate, startClock } = require('../support/clock');
const { eventually, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { removeUpload, upload } = require('../support/library');
const { createPartner, isNotice, itemsOf, modifiedOf } = require('../support/partner');
const { useStrapi } = require('../support/strapi');
const { EVERY_FIELD, act, addLocale, publish, seed, video } = require('../support/videos');

const auth = { user: 'msn', password: 'pä:ss word' };
const app = useStrapi({
  settings: {
    mediaUrl: 'https://cms.example.com',
    seekParameter: 'start',
    feeds: {
      partner: { takedownDays: 2, order: 'modified' },
      locked: {
        auth,
        download: true,
        title: 'Own',
        description: 'Ours.',
        locale: 'en',
        pageSize: 1,
      },
      german: { country: 'de', tag: ['Rye', 'wheat'], locale: ['en', 'fr'], language: 'de-AT' },
    },
  },
});
beforeAll(() => addLocale(app, 'fr'));

const basic = (text) => ({
  headers: { authorization: `Basic ${Buffer.from(text).toString('base64')}` },
});
const SIGNED_IN = basic(`${auth.user}:${auth.password}`);
const about = async (format, page) =>
  (await app.get(`/api/video-sitemap/${format}?page=${encodeURIComponent(page)}`)).body;
const save = async (...changes) =>
  expect((await app.admin('POST', '/video-sitemap/settings', { changes })).status).toBeLessThan(
    300
  );

test('a protected feed answers only to its password, on every route, and is not for shared caches', async () => {
  await seed(app, 1100);
  const { text, headers } = await app.get('/video-locked-sitemap.xml', SIGNED_IN);
  expect(headers['cache-control']).toBe('private, no-cache');
  const file = /video-locked-sitemap-\d[^<]+/.exec(text)[0];
  for (const path of [
    '/video-locked-sitemap.xml',
    `/${file}`,
    '/video-locked-sitemap-9-999.xml',
    '/VIDEO-Locked-mrss.xml',
    '/video-locked-mrss.xml?after=x',
  ]) {
    for (const { headers } of [
      {},
      basic('msn:wrong'),
      basic(`other:${auth.password}`),
      { headers: { authorization: 'Basic' } },
    ]) {
      for (const method of ['GET', 'HEAD']) {
        const answer = await app.get(path, {
          method,
          headers: { ...headers, 'if-none-match': '*' },
        });
        expect([path, answer.status, answer.headers.etag]).toEqual([path, 401, undefined]);
        expect(answer.headers['www-authenticate']).toMatch(/^Basic realm=/);
      }
    }
  }
  expect((await app.admin('GET', '/video-sitemap/settings')).text).not.toContain(auth.password);
});

test('a password that comes back hidden stays as it was', async () => {
  await save({ group: 'feeds', name: 'saved', value: { auth } });
  const { feeds } = (await app.admin('GET', '/video-sitemap/settings')).body.data.values;
  await save({ group: 'feeds', name: 'saved', value: { ...feeds.saved, title: 'New' } });
  expect((await app.get('/video-saved-mrss.xml', SIGNED_IN)).text).toContain('<title>New<');
  expect((await app.get('/video-saved-mrss.xml')).status).toBe(401);
  await save({ group: 'feeds', name: 'saved', value: null });
});

test('only a feed of downloads gives the download, on its own channel', async () => {
  const hls = { contentLoc: 'https://cdn.example.com/a.m3u8?v=1', fileSize: '5' };
  await publish(app, video('both', { ...hls, downloadLoc: 'https://private.example.com/a.mov' }));
  await publish(app, video('playlist', hls));
  await publish(app, video('file', { contentLoc: 'https://cdn.mpdigital.example/file.mp4' }));
  const items = await itemsOf(app, '/video-locked-mrss.xml', SIGNED_IN);
  expect(items.map(({ enclosures }) => enclosures[0])).toEqual([
    { url: 'https://cdn.mpdigital.example/file.mp4', length: 0, type: 'video/mp4' },
    { url: 'https://private.example.com/a.mov', length: 0, type: 'video/quicktime' },
  ]);
  expect(parseRssFeed((await app.get('/video-locked-mrss.xml', SIGNED_IN)).text)).toMatchObject({
    title: 'Own',
    description: 'Ours.',
    language: 'en',
    items: [{}],
  });
  const page = `?page=${video('both').loc}`;
  for (const path of [
    '/video-mrss.xml',
    '/video-sitemap.xml',
    '/video-partner-mrss.xml',
    `/api/video-sitemap/json-ld${page}`,
    `/api/video-sitemap/open-graph${page}`,
  ]) {
    expect((await app.get(path)).text).toMatch(/^(?![^]*private\.example)[^]*a\.m3u8/);
  }
});

test('a feed takes any of a list, and only what may be shown in its country', async () => {
  const rule = (relationship, code) => ({
    tags: ['rye'],
    restriction: { relationship, countries: [code] },
  });
  for (const [name, more] of Object.entries({
    a: { tags: ['WHEAT'] },
    b: rule('allow', 'de'),
    c: rule('deny', 'US'),
    d: rule('deny', 'DE'),
    e: rule('allow', 'US'),
    f: {},
  })) {
    await publish(app, video(name, more), { locale: name === 'a' ? 'fr' : 'en' });
  }
  expect(await listedTitles(app, 'german')).toEqual(['a', 'b', 'c']);
  expect((await fetchXml(app, '/video-german-mrss.xml')).values('channel/language')).toEqual([
    'de-AT',
  ]);
});

test('independent readers read back every new value', async () => {
  await publish(app, EVERY_FIELD);
  const [item] = await itemsOf(app, '/video-mrss.xml');
  expect(item.dc.creators).toEqual([EVERY_FIELD.uploader]);
  expect(Math.abs(modifiedOf(item) - Date.now())).toBeLessThan(60_000);
  expect(item.media.contents[0].subTitles).toEqual([
    { href: EVERY_FIELD.captionTracks[0].url, lang: 'pt-BR', type: 'text/vtt' },
    { href: EVERY_FIELD.captionTracks[1].url, lang: 'en', type: 'application/x-subrip' },
  ]);
  await publish(
    app,
    video('plain', {
      loc: 'https://www.example.com/w?id=1&start=5',
      duration: 30,
      live: true,
      expirationDate: '2090-01-01T00:00:00Z',
    })
  );
  const objects = [
    ...(await about('json-ld', EVERY_FIELD.loc)),
    ...(await about('json-ld', 'https://www.example.com/w?id=1&start=5')),
  ];
  expect(objects).toMatchObject([
    {
      inLanguage: 'en',
      hasPart: [
        {
          '@type': 'Clip',
          name: 'Mix & <fold>',
          startOffset: 0,
          endOffset: 61,
          url: `${EVERY_FIELD.loc}?start=0`,
        },
        { name: 'Bake', startOffset: 61, endOffset: 3725 },
      ],
      caption: [{ contentUrl: EVERY_FIELD.captionTracks[0].url, inLanguage: 'pt-BR' }, {}],
      publication: { startDate: '2020-02-03T18:00:00Z', endDate: '2020-02-03T19:00:00Z' },
    },
    { potentialAction: { target: 'https://www.example.com/w?id=1&start={seek_to_second_number}' } },
  ]);
  expect([objects[0].potentialAction, objects[1].publication]).toEqual([undefined, undefined]);
  const issues = await app.run(
    ({ require }, VideoObject) =>
      new (require('@adobe/structured-data-validator').default)().validate({
        jsonld: { VideoObject },
      }),
    objects
  );
  expect(issues.filter(({ severity }) => severity === 'ERROR')).toEqual([]);
});

test('Open Graph is of the first video, and a page is found by a link that has strayed', async () => {
  await publish(
    app,
    video(30, {
      duration: 5,
      width: 640,
      height: 360,
      tags: ['a', 'b'],
      publicationDate: '2020-01-01T00:00:00Z',
    })
  );
  await publish(app, video('second', { loc: video(30).loc }));
  await publish(
    app,
    video('slash', {
      loc: 'https://www.example.com/slash/?v=1',
      contentLoc: null,
      playerLoc: 'https://youtu.be/abcDEF_-123',
    })
  );
  expect(
    (await about('open-graph', '/watch/30'))
      .map(({ property, content }) => `${property} ${content}`)
      .sort()
  ).toEqual([
    'og:description About 30.',
    'og:image https://img.example.com/30.jpg',
    'og:title 30',
    'og:type video.other',
    'og:url https://www.example.com/watch/30',
    'og:video https://cdn.example.com/30.mp4',
    'og:video:height 360',
    'og:video:type video/mp4',
    'og:video:width 640',
    'video:duration 5',
    'video:release_date 2020-01-01T00:00:00Z',
    'video:tag a',
    'video:tag b',
  ]);
  for (const [page, names] of Object.entries({
    '/watch/30/': '30,second',
    '/watch/30/?start=3&utm_source=x': '30,second',
    '/watch/30?v=2': '',
    '/slash?utm_id=1&v=1': 'slash',
    '/': '',
  })) {
    expect([page, (await about('json-ld', page)).map(({ name }) => name).join()]).toEqual([
      page,
      names,
    ]);
  }
  expect(await about('open-graph', '/slash?v=1')).toContainEqual({
    property: 'og:video:type',
    content: 'text/html',
  });
  expect(await about('open-graph', '/none')).toEqual([]);
});

test('a deleted file gives a notice with no media, for as many days as were set', async () => {
  const [file, captions, master] = [
    await upload(app, 'a.mp4'),
    await upload(app, 'a.vtt'),
    await upload(app, 'b.mp4'),
  ];
  const kept = { url: 'https://cdn.example.com/b.vtt', language: 'fr' };
  const { documentId } = await publish(
    app,
    video('a', {
      contentLoc: file.url,
      downloadLoc: master.url,
      captionTracks: [{ url: captions.url, language: 'en' }, kept],
    })
  );
  for (const asset of [captions, master]) await removeUpload(app, asset);
  await settledBuilds(app);
  expect(await act(app, 'findOne', { documentId, status: 'published' })).toMatchObject({
    captionTracks: [kept],
    downloadLoc: null,
  });
  const [before] = await itemsOf(app, '/video-partner-mrss.xml');
  await removeUpload(app, file);
  await settledBuilds(app);
  const [notice] = await itemsOf(app, '/video-partner-mrss.xml');
  expect(notice).toEqual({
    guid: before.guid,
    title: 'a',
    link: before.link,
    media: { status: { state: 'deleted' } },
    dcterms: expect.anything(),
  });
  expect(modifiedOf(notice)).toBeGreaterThan(modifiedOf(before));
  expect(Date.parse(/end=([^;]+)/.exec(notice.dcterms.valid)[1])).toBeLessThanOrEqual(Date.now());
  expect(await itemsOf(app, '/video-mrss.xml')).toEqual([]);
  await holdDate(app, Date.now() + 2.01 * 86_400_000);
  expect(await itemsOf(app, '/video-partner-mrss.xml').finally(() => startClock(app))).toEqual([]);
});

test('a change of settings reaches a partner: videos that leave, enter, or get another address', async () => {
  const setFeed = (value) => save({ group: 'feeds', name: 'own', value });
  await save({ name: 'siteUrl', value: 'https://old.example.com' });
  await publish(app, video('news', { category: 'News', loc: '/news' }));
  await publish(app, video('sport', { category: 'Sport' }));
  await publish(
    app,
    video('ending', { category: 'News', expirationDate: new Date(Date.now() + 3_600_000) })
  );
  const partner = createPartner('/video-own-mrss.xml');
  async function newsAfter(change) {
    await change;
    await settledBuilds(app);
    return (await partner.poll(app))
      .map((item) => `${isNotice(item) ? '-' : '+'}${item.title}`)
      .sort();
  }
  expect(await newsAfter(setFeed({ takedownDays: 1 }))).toEqual(['+ending', '+news', '+sport']);
  expect(await newsAfter(setFeed({ takedownDays: 1, category: 'News' }))).toEqual(['-sport']);
  expect(await newsAfter(setFeed({ takedownDays: 1 }))).toEqual(['+sport']);
  expect(await newsAfter(save({ name: 'siteUrl', value: 'https://new.example.com' }))).toEqual([
    '+news',
  ]);
  expect(
    await newsAfter(
      app.run(({ strapi }) => strapi.plugin('video-sitemap').service('feeds').regenerate())
    )
  ).toEqual([]);
  await holdDate(app, Date.now() + 3_600_000);
  expect((await partner.poll(app).finally(() => startClock(app))).filter(isNotice)).toHaveLength(1);
  await setFeed(null);
});

test('no notice is left for a video that changed while the feed had none, or by SQL', async () => {
  const setDays = (takedownDays) =>
    save({ group: 'feeds', name: 'paused', value: { takedownDays } });
  const expirationDate = new Date(Date.now() + 3_600_000);
  await setDays(1);
  const { documentId } = await publish(app, video('extended', { expirationDate }));
  await publish(app, video('sql', { expirationDate }));
  await setDays(0);
  await app.rest('PUT', `/${documentId}`, { expirationDate: null });
  await setDays(1);
  await app.run(async ({ strapi }) => {
    await strapi.db
      .connection('video_sitemap_videos')
      .where({ title: 'sql' })
      .update({ expiration_date: null });
    await strapi.plugin('video-sitemap').service('feeds').regenerate();
  });
  await settledBuilds(app);
  await holdDate(app, Date.now() + 7_200_000);
  const items = await itemsOf(app, '/video-paused-mrss.xml').finally(() => startClock(app));
  expect(items.map(isNotice)).toEqual([false, false]);
  await save({ group: 'feeds', name: 'paused', value: null });
});

test('the modified date moves with what the item says, in a row of format 1 too', async () => {
  await publish(app, video('a', { publicationDate: '2020-01-01T00:00:00Z' }));
  await app.run(({ strapi }) =>
    strapi.db
      .connection('video_sitemap_videos')
      .update({ item_hashes: null, modified_order: null, stamp: 1 })
  );
  async function modifiedAfter(data) {
    await app.run(({ rows }, data) => rows.updateMany({ data }), data);
    return modifiedOf((await itemsOf(app, '/video-partner-mrss.xml'))[0]);
  }
  expect(await modifiedAfter({ live: false, keyMoments: [{ start: 0, name: 'A' }] })).toBe(
    Date.UTC(2020, 0)
  );
  expect(await modifiedAfter({ thumbnailWidth: 640 })).toBeGreaterThan(Date.UTC(2025, 0));
});

test('a feed in modified order gets its index on every database', async () => {
  await settledBuilds(app);
  const indexes = await app.run(({ strapi }) =>
    strapi.db.dialect.schemaInspector.getIndexes('video_sitemap_videos')
  );
  expect(indexes.filter(({ columns }) => columns.includes('modified_order'))).toHaveLength(1);
});

test('REST gives a download to an API token, and not to visitors', async () => {
  await publish(app, video('a', { downloadLoc: 'https://private.example.com/a.mov' }));
  await app.run(async ({ strapi }) => {
    const role = await strapi.db
      .query('plugin::users-permissions.role')
      .findOne({ where: { type: 'public' } });
    await strapi.db
      .query('plugin::users-permissions.permission')
      .create({ data: { role: role.id, action: 'plugin::video-sitemap.video.find' } });
  });
  const visit = (query) => app.get(`/api/video-sitemap/videos${query}`);
  expect((await app.rest('GET', '')).body.data[0].downloadLoc).toContain('private');
  expect((await visit('')).text).toMatch(/^(?!.*private).*About a/);
  expect((await visit('?_q=private')).body.data).toEqual([]);
  expect((await visit('?filters[downloadLoc][$contains]=private')).status).toBe(400);
});

test('the main mRSS feed can be switched off, and the named ones stay', async () => {
  await save({ group: 'mrss', name: 'enabled', value: false });
  const statusOf = async (name) => (await app.get(`/video-${name}.xml`)).status;
  expect(await Promise.all(['mrss', 'sitemap', 'partner-mrss'].map(statusOf))).toEqual([
    404, 200, 200,
  ]);
  await save({ group: 'mrss', name: 'enabled', value: null });
  await eventually(async () => (await statusOf('mrss')) === 200);
});
