const { gzipSync } = require('node:zlib');

const { crawlSitemap, eventually, fetchXml, listedTitles, valuesIn } = require('../support/feeds');
const { startMock } = require('../support/http');
const { callImport, drafts, importContent, toCsv } = require('../support/import');
const { MANAGER, useStrapi } = require('../support/strapi');
const {
  EVERY_FIELD,
  act,
  addLocale,
  publish,
  seed,
  seededTitles,
  video,
} = require('../support/videos');

const app = useStrapi({ settings: { outbound: { allowedHosts: ['127.0.0.1'] } } });
beforeAll(() => addLocale(app, 'fr'));

const PUBLISH = { publish: true };
const importVideos = (videos, options) =>
  importContent(app, toCsv(videos), { name: 'sheet', ...options });
const importUrl = (url, options) => callImport(app, 'importUrl', url, options);
const counts = ({ found, created, updated, unchanged, published }) => [
  found,
  created,
  updated,
  unchanged,
  published,
];
const allRows = () => app.run(({ rows }) => rows.findMany({ orderBy: 'id' }));
const empty = () => app.run(({ rows }) => rows.deleteMany({}));

test('makes drafts by default; a dry run gives the same answer and writes nothing', async () => {
  const videos = [video('a'), video('b', { thumbnailLoc: '' })];
  const preview = await importVideos(videos, { dryRun: true });
  expect(await allRows()).toEqual([]);
  expect(await importVideos(videos)).toMatchObject(preview);
  expect(counts(preview)).toEqual([2, 2, 0, 0, 0]);
  expect(preview.problems).toEqual([
    {
      where: 'row 3',
      field: 'thumbnailLoc',
      message: expect.stringContaining('required'),
      severity: 'refusal',
      title: 'b',
    },
  ]);
  expect(await listedTitles(app)).toEqual([]);
});

test('publishes those that pass, keeps the rest as drafts, and changes nothing the second time', async () => {
  const videos = [
    video('a', { description: '' }),
    video('b', { rating: 9 }),
    video('c', { expirationDate: '01/02/2090' }),
    video('a', { title: 'again' }),
  ];
  const first = await importVideos(videos, PUBLISH);
  expect(counts(first)).toEqual([4, 3, 0, 1, 1]);
  expect(first.problems.map(({ where, field }) => `${where} ${field}`)).toEqual([
    'row 2 description',
    'row 3 rating',
    'row 4 expirationDate',
    'row 5 null',
  ]);
  expect(await listedTitles(app)).toEqual(['a']);
  const rows = await allRows();
  expect(counts(await importVideos(videos, PUBLISH))).toEqual([4, 0, 0, 4, 0]);
  expect(await allRows()).toEqual(rows);
});

test('drafts and draft changes from one run are published by the next', async () => {
  await importVideos([video('a')]);
  expect(counts(await importVideos([video('a')], PUBLISH))).toEqual([1, 0, 0, 1, 1]);
  const changed = [video('a', { title: 'b' })];
  expect(counts(await importVideos(changed))).toEqual([1, 0, 1, 0, 0]);
  expect(await listedTitles(app)).toEqual(['a']);
  expect(counts(await importVideos(changed, PUBLISH))).toEqual([1, 0, 0, 1, 1]);
  expect(await listedTitles(app)).toEqual(['b']);
});

test('what it writes is an ordinary document', async () => {
  await importVideos([video('a')], PUBLISH);
  const [imported] = await drafts(app);
  const { documentId } = imported;
  const byHand = await act(app, 'findOne', {
    documentId: (await publish(app, video('b'))).documentId,
  });
  const unset = (row) =>
    Object.keys(row).filter((name) => row[name] === null && name !== 'imported');
  expect(unset(imported)).toEqual(unset(byHand));
  expect(documentId).toMatch(/^[a-z][a-z\d]{23}$/);
  expect((await app.admin('GET', `${MANAGER}/${documentId}`)).body.data.status).toBe('published');
  await app.rest('PUT', `/${documentId}?locale=fr`, video('french'));
  await app.rest('PUT', `/${documentId}`, { title: 'edited' });
  expect(await listedTitles(app)).toEqual(['b', 'edited', 'french']);
});

test('a row is the video of its page, file (else player) and locale', async () => {
  await publish(
    app,
    video('a', { contentLoc: null, playerLoc: 'https://youtu.be/abcDEF_-123', duration: 5 })
  );
  const same = video('a', {
    category: 'Same',
    loc: `${video('a').loc}#top`,
    contentLoc: 'https://www.youtube.com/watch?v=abcDEF_-123',
  });
  expect(
    counts(
      await importVideos([same, { ...same, loc: video('b').loc, title: 'other page' }], PUBLISH)
    )
  ).toEqual([2, 1, 1, 0, 2]);
  expect(counts(await importVideos([same], { locale: 'fr' }))).toEqual([1, 1, 0, 0, 0]);
  expect((await drafts(app))[0]).toMatchObject({ category: 'Same', duration: 5 });
  await expect(importVideos([same], { locale: 'xx' })).rejects.toThrow('no locale "xx"');
});

describe("an editor's work is never undone", () => {
  let documentId;
  const again = (fields) => importVideos([video('a', fields)], PUBLISH);
  beforeEach(async () => {
    await again();
    [{ documentId }] = await drafts(app);
  });

  test('a field that an editor filled in is not replaced by a later file', async () => {
    await app.rest('PUT', `/${documentId}`, { category: 'Mine' });
    expect((await again({ category: 'Theirs' })).problems).toMatchObject([{ field: 'category' }]);
    expect((await drafts(app))[0].category).toBe('Mine');
  });

  test('a discarded change is not made again', async () => {
    await importVideos([video('a', { title: 'unwanted' })]);
    await act(app, 'discardDraft', { documentId });
    await again({ title: 'unwanted' });
    expect(await listedTitles(app)).toEqual(['a']);
  });

  test.each(['published', 'draft'])(
    'nor is a %s edit to a video that was made by hand',
    async (status) => {
      const params = { documentId: (await publish(app, video('b'))).documentId };
      if (status === 'published') await importVideos([video('b')]);
      await act(app, 'update', { ...params, status, data: { title: 'edited' } });
      await importVideos([video('b')], PUBLISH);
      await act(app, 'publish', params);
      expect(counts(await importVideos([video('b', { duration: 9 })], PUBLISH))).toEqual([
        1, 0, 1, 0, 1,
      ]);
      expect(await listedTitles(app)).toEqual(['a', 'edited']);
    }
  );

  test('a video that was unpublished stays down', async () => {
    await act(app, 'unpublish', { documentId });
    expect((await again({ title: 'new' })).problems).toMatchObject([
      { message: expect.stringContaining('unpublished') },
    ]);
    expect(await listedTitles(app)).toEqual([]);
  });

  test('pending changes are neither overwritten nor published', async () => {
    await act(app, 'update', { documentId, data: { title: 'pending' } });
    expect(counts(await again({ title: 'new', duration: 9 }))).toEqual([1, 0, 0, 1, 0]);
    expect([(await drafts(app))[0].title, await listedTitles(app)]).toEqual(['pending', ['a']]);
  });

  test('published corrections stay, to the page too, while other fields follow the file', async () => {
    const corrections = {
      title: 'corrected',
      loc: 'https://www.example.com/better',
      description: 'Better.',
    };
    await app.rest('PUT', `/${documentId}`, corrections);
    const result = await again({ duration: 9, title: 'new', description: '' });
    expect([counts(result), result.problems]).toMatchObject([
      [1, 0, 1, 0, 1],
      [{ field: 'title' }],
    ]);
    expect(await drafts(app, { status: 'published' })).toMatchObject([
      { ...corrections, duration: 9 },
    ]);
  });
});

const IN_NEITHER = ['keyMoments', 'broadcastStart', 'broadcastEnd', 'downloadLoc'];

test.each([
  [
    '/video-sitemap.xml',
    [
      'category',
      'prices',
      'mimeType',
      'fileSize',
      'width',
      'height',
      'thumbnailWidth',
      'thumbnailHeight',
      'captionTracks',
      ...IN_NEITHER,
    ],
  ],
  ['/video-mrss.xml', ['platform', 'uploaderInfo', ...IN_NEITHER]],
])('%s gives back every value that it carries, unmended', async (feed, notCarried) => {
  const given = {
    ...EVERY_FIELD,
    description: '<p>Write &amp; or &nbsp;</p>\r\nin\u2028HTML',
    playerLoc: 'https://www.example.com/e?a&amp;b',
  };
  await publish(app, given);
  const { text } = await fetchXml(app, feed);
  expect(counts(await importContent(app, text, PUBLISH))).toEqual([1, 0, 0, 1, 0]);
  await empty();
  expect((await importContent(app, gzipSync(text), PUBLISH)).problems).toEqual([]);
  expect(await drafts(app)).toMatchObject([
    { ...given, ...Object.fromEntries(notCarried.map((field) => [field, null])) },
  ]);
});

test('a video with an unreadable value stays a draft until a file gives that value', async () => {
  await importVideos([video('a', { restriction: 'CA MX' })], PUBLISH);
  expect(await importVideos([video('a')], PUBLISH)).toMatchObject({
    published: 0,
    problems: [{ field: 'restriction' }],
  });
  expect(await importVideos([video('a', { restriction: 'allow CA MX' })], PUBLISH)).toMatchObject({
    published: 1,
    problems: [],
  });
});

test('a file that breaks off changes nothing', async () => {
  await seed(app, 300);
  const { text } = await fetchXml(app, '/video-sitemap.xml');
  await empty();
  await expect(importContent(app, text.slice(0, -500), PUBLISH)).rejects.toThrow('cut short');
  expect(await allRows()).toEqual([]);
});

describe('by URL', () => {
  test.each(['/video-sitemap.xml', '/video-mrss.xml'])(
    '%s is followed to its end',
    async (feed) => {
      await seed(app, 1100);
      expect(counts(await importUrl(app.url + feed, { locale: 'fr' }))).toEqual([
        1100, 1100, 0, 0, 0,
      ]);
      expect(
        (await drafts(app, { locale: 'fr', fields: ['title'] })).map(({ title }) => title).sort()
      ).toEqual(seededTitles(1100));
    }
  );

  test('a loop of next links ends, and a missing file is named', async () => {
    const mock = await startMock({
      '/loop': {
        body: '<rss><channel><link xmlns="http://www.w3.org/2005/Atom" rel="next" href="/loop"/></channel></rss>',
      },
      '/index': { body: '<sitemapindex><sitemap><loc>gone.xml</loc></sitemap></sitemapindex>' },
    });
    expect((await importUrl(`${mock.url}/loop`)).found).toBe(0);
    await expect(importUrl(`${mock.url}/index`)).rejects.toThrow(
      `answered 404. (${mock.url}/gone.xml)`
    );
    await expect(importUrl(mock.url.replace('127.0.0.1', 'localhost'))).rejects.toThrow(
      'outbound.allowedHosts'
    );
    await mock.close();
  });
});

test('two imports at once, or a cancelled one run again, give each video once', async () => {
  const csv = toCsv(Array.from({ length: 8000 }, (_, n) => video(`v${n}`)));
  const mock = await startMock({ '/videos.csv': { body: csv } });
  const job = async () => (await app.admin('GET', '/video-sitemap/jobs/import')).body.data;
  const start = () =>
    app.admin('POST', '/video-sitemap/jobs/import', {
      url: `${mock.url}/videos.csv`,
      publish: true,
    });
  expect([(await start()).status, (await start()).status]).toEqual([200, 400]);
  await eventually(async () => (await job()).done);
  await app.admin('POST', '/video-sitemap/jobs/import/cancel', {});
  const { result } = await eventually(async () => (await job()).state === 'cancelled' && job());
  await mock.close();

  const reruns = await Promise.all([
    importContent(app, csv, PUBLISH),
    importContent(app, csv, PUBLISH),
  ]);
  expect(result.created + reruns[0].created + reruns[1].created).toBe(8000);
  expect(valuesIn(await crawlSitemap(app), 'video:title').sort()).toEqual(seededTitles(8000));
  expect(await app.run(({ rows }) => rows.count())).toBe(16_000);
});
