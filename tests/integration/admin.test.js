const { FIELD_NAMES } = require('../../server/src/shared/fields');
const { eventually, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { startMock } = require('../support/http');
const { drafts, toCsv } = require('../support/import');
const { manager, own } = require('../support/roles');
const { MANAGER, useStrapi } = require('../support/strapi');
const { act, addLocale, publish, seed, video } = require('../support/videos');

const app = useStrapi({ settings: { outbound: { allowedHosts: ['127.0.0.1'] } } });
beforeAll(() => addLocale(app, 'fr'));

const dataOf = async (user, method, path, body) =>
  (await user(method, `/video-sitemap${path}`, body)).body.data;
const titlesIn = async (group, user = app.admin, offset = 0) =>
  (await dataOf(user, 'GET', `/videos?group=${group}&offset=${offset}`)).items.map(
    ({ title }) => title
  );
const ONLY_IN_CANADA = {
  field: 'restriction',
  value: { relationship: 'allow', countries: ['ca'] },
};

const EDITOR_ROUTES = [
  'GET /bases',
  'POST /listings',
  'POST /preview',
  'GET /source',
  'GET /thumbnail',
  'POST /link',
  'POST /restrict',
  'POST /reset',
  'GET /translations',
  'GET /locales',
  'POST /media-url',
];
const GUARDED_ROUTES = [
  'POST /check',
  'POST /imports/schedule',
  'POST /imports/restore',
  ...[
    'overview',
    'count',
    'videos',
    'findings/sync',
    'findings/check',
    'export',
    'imports',
    'imports/report',
    'imports/lines',
    'imports/report.csv',
  ].map((path) => `GET /${path}`),
  ...['regenerate', 'sync', 'import', 'check', 'restrict'].flatMap((kind) => [
    `GET /jobs/${kind}`,
    `POST /jobs/${kind}`,
    `POST /jobs/${kind}/cancel`,
  ]),
];

async function statusesFor(user, routes) {
  const statuses = new Set();
  for (const [method, path] of routes.map((route) => route.split(' '))) {
    statuses.add((await user(method, `/video-sitemap${path}`)).status);
  }
  return [...statuses];
}

describe('permissions', () => {
  test('every route needs a login and rights on videos; most need their own permission too', async () => {
    const all = [...EDITOR_ROUTES, ...GUARDED_ROUTES];
    expect(await statusesFor((method, path) => app.get(path, { method }), all)).toEqual([401]);
    expect(
      await statusesFor(await app.createAdmin(own('read', 'regenerate', 'import', 'check')), all)
    ).toEqual([403]);
    expect(
      await statusesFor(
        await app.createAdmin(manager(['read', 'create', 'update', 'publish'])),
        GUARDED_ROUTES
      )
    ).toEqual([403]);
  });

  test("lists and previews keep to the role's locales, conditions and fields", async () => {
    await publish(app, video('english'));
    const { documentId } = await publish(app, video('french'), { locale: 'fr' });
    const userWith = (limits) => app.createAdmin([...own('read'), ...manager(['read'], limits)]);
    const english = await userWith({ locales: ['en'] });
    const disguised = { videos: [{ documentId: `${documentId}:fr` }] };
    expect((await english('POST', '/video-sitemap/listings', disguised)).status).toBe(400);
    expect(await titlesIn('listed', english)).toEqual(['english']);
    expect(
      (await dataOf(english, 'POST', '/preview', { documentId, locale: 'fr', values: {} })).listing
        .state
    ).toBe('draft');
    expect(await titlesIn('listed', await userWith({ conditions: ['admin::is-creator'] }))).toEqual(
      []
    );
    expect(await titlesIn('listed', await userWith({ fields: ['loc'] }))).toEqual([null, null]);
  });

  test('the bulk action needs the field, and the right to publish for live versions', async () => {
    const videos = [
      await publish(app, video('english')),
      await publish(app, video('french'), { locale: 'fr' }),
    ];
    const restrict = async (permissions, applyToLive) =>
      (await app.createAdmin(permissions))('POST', '/video-sitemap/restrict', {
        videos,
        ...ONLY_IN_CANADA,
        applyToLive,
      });
    expect((await restrict(manager(['read', 'update'], { fields: ['title'] }), false)).status).toBe(
      403
    );
    expect((await restrict(manager(['read', 'update']), true)).status).toBe(403);
    expect(
      (await restrict(manager(['read', 'update', 'publish'], { locales: ['en'] }), true)).body.data
    ).toEqual({ drafts: 1, live: 1, skipped: 1 });
  });

  test('an import needs the fields that its file gives, and no others', async () => {
    const fields = FIELD_NAMES.filter((field) => field !== 'rating');
    const user = await app.createAdmin([
      ...own('import'),
      ...manager(['read', 'create', 'update'], { fields }),
    ]);
    async function importing(videos) {
      const mock = await startMock({ '*': { body: toCsv(videos) } });
      await user('POST', '/video-sitemap/jobs/import', { url: mock.url });
      await settledBuilds(app).finally(mock.close);
      return dataOf(user, 'GET', '/jobs/import');
    }
    expect(await importing([video('a'), video('b', { rating: 4 })])).toMatchObject({
      state: 'failed',
      error: 'Nothing was imported: your role may not fill in Rating.',
    });
    expect((await importing([video('a')])).result.created).toBe(1);
  });

  test("an author imports as themselves, cannot publish, and cannot change others' videos", async () => {
    await publish(app, video('theirs'));
    const mock = await startMock({
      '*': { body: toCsv([video('theirs', { title: 'taken' }), video('mine')]) },
    });
    const author = await app.createAdmin([
      ...own('import'),
      ...manager(['read', 'create', 'update'], { conditions: ['admin::is-creator'] }),
    ]);
    expect(
      (await author('POST', '/video-sitemap/jobs/import', { url: mock.url, publish: true })).status
    ).toBe(403);
    await author('POST', '/video-sitemap/jobs/import', { url: mock.url });
    await eventually(async () => (await dataOf(author, 'GET', '/jobs/import')).state === 'done');
    await mock.close();
    expect((await drafts(app)).map(({ title }) => title)).toEqual(['theirs', 'mine']);
    expect((await author('GET', MANAGER)).body.results.map(({ title }) => title)).toEqual(['mine']);
  });
});

test('the bulk action changes drafts, and live versions only when asked', async () => {
  const videos = [await publish(app, video('clean')), await publish(app, video('edited'))];
  await act(app, 'update', { documentId: videos[1].documentId, data: { title: 'pending' } });
  const restrict = (change) => app.admin('POST', '/video-sitemap/restrict', { videos, ...change });
  const inSitemap = async (tag) =>
    (await fetchXml(app, '/video-sitemap.xml')).values(`video:${tag}`);

  expect(
    (await restrict({ field: 'platform', value: { relationship: 'allow', platforms: [] } })).status
  ).toBe(400);
  await restrict({ ...ONLY_IN_CANADA, applyToLive: true });
  await restrict({ field: 'platform', value: { relationship: 'deny', platforms: ['tv'] } });
  expect([await inSitemap('restriction'), await inSitemap('platform')]).toEqual([['CA', 'CA'], []]);
  await restrict({ field: 'restriction', value: null, applyToLive: true });
  expect([await inSitemap('restriction'), await inSitemap('platform')]).toEqual([[], []]);
  expect(await listedTitles(app)).toEqual(['clean', 'edited']);
});

test('each count leads to its videos, page by page', async () => {
  await seed(app, 30);
  await publish(
    app,
    video('v0', { title: 'twin', expirationDate: new Date(Date.now() + 86_400_000) })
  );
  await publish(app, video('later', { publicationDate: '2090-01-01T00:00:00Z' }));
  await publish(app, video('over', { expirationDate: '2001-01-01T00:00:00Z' }));
  await act(app, 'update', { documentId: 'doc1', locale: 'fr', data: { title: 'brouillon' } });
  await settledBuilds(app);

  expect(await dataOf(app.admin, 'GET', '/overview')).toMatchObject({
    counts: { listed: 30, scheduled: 1, expiring: 1, expired: 1, leftOut: 1 },
    files: [{ url: `${app.url}/video-sitemap.xml`, videos: 30 }],
    otherHosts: ['www.example.com'],
  });
  expect(await dataOf(app.admin, 'GET', '/count?group=drafts')).toBe(1);
  const groups = await Promise.all(
    ['scheduled', 'expiring', 'expired', 'leftOut', 'drafts'].map((group) => titlesIn(group))
  );
  expect(groups).toEqual([['later'], ['twin'], ['over'], ['v0'], ['brouillon']]);
  expect(await titlesIn('listed', app.admin, 25)).toEqual(['v5', 'v4', 'v3', 'v2', 'v1']);
  expect((await app.admin('GET', '/video-sitemap/videos?group=all')).status).toBe(400);
});
