const { eventually, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { importContent, toCsv } = require('../support/import');
const { manager, own } = require('../support/roles');
const { MANAGER, UID, VIDEO_SCHEMA, useStrapi } = require('../support/strapi');
const { act, actOn, addLocale, publish, seed, video } = require('../support/videos');
const articles = require('../support/article-videos');

const sequel = { type: 'relation', relation: 'oneToOne', target: UID };
const app = useStrapi({
  settings: { siteUrl: 'https://www.example.com', sources: [articles] },
  files: { [VIDEO_SCHEMA]: { attributes: { sequel, season: { type: 'string' } } } },
});
beforeAll(() => addLocale(app, 'fr'));

const dataOf = async (method, path, body, user = app.admin) =>
  (await user(method, `/video-sitemap${path}`, body)).body.data;
const allow = (...countries) => ({ restriction: { relationship: 'allow', countries } });
const deny = (...countries) => ({ restriction: { relationship: 'deny', countries } });
const inSitemap = async (tag) =>
  (await fetchXml(app, '/video-sitemap.xml')).values(`video:${tag}`).sort();

/** The titles on every page, which must be as many as the count says. */
async function found(query, user) {
  const titles = [];
  for (
    let page = { hasMore: true };
    page.hasMore;
    titles.push(...page.items.map(({ title }) => title))
  ) {
    page = await dataOf('GET', `/videos?${query}&offset=${titles.length}`, undefined, user);
  }
  expect(await dataOf('GET', `/count?${query}`, undefined, user)).toBe(titles.length);
  return titles.sort();
}

async function publishArticle(title) {
  const clips = [
    { file: 'https://cdn.example.com/clip.mp4', thumbnail: 'https://img.example.com/clip.jpg' },
  ];
  await actOn(app, articles.uid, 'create', {
    data: { title, slug: title, body: 'Text.', clips },
    status: 'published',
  });
  return act(app, 'findFirst', { filters: { title } });
}

test('videos are found by state, country, platform, tag, origin, expiry and title', async () => {
  const { documentId } = await publish(
    app,
    video('only', { ...allow('de', ' AT'), tags: ['Rye', '100%', 'Österreich'] })
  );
  await act(app, 'update', { documentId, data: deny('DE') });
  await publish(
    app,
    video('except', {
      ...deny('DE'),
      tags: ['rye bread'],
      platform: { relationship: 'deny', platforms: ['tv'] },
    })
  );
  await act(app, 'create', { data: video('draft', { expirationDate: '2090-05-31T23:00:00Z' }) });
  await importContent(app, toCsv([video('imported', { restriction: 'allow FR' })]), {
    publish: true,
  });
  await publishArticle('sourced');
  const may = `expiresFrom=${Date.UTC(2090, 4)}&expiresBefore=${Date.UTC(2090, 5)}`;
  for (const [query, titles] of Object.entries({
    '': 'draft except imported only sourced',
    'group=listed&country=DE': 'only sourced',
    'country=AT': 'draft except only sourced',
    'country=DE&hidden=true': 'except imported',
    'platform=tv&hidden=true': 'except',
    'tag=rye': 'only',
    'tag=%C3%B6sterreich': 'only',
    'tag=100%25': 'only',
    'title=_': '',
    'title=XCE': 'except',
    'origin=hand': 'draft except only',
    'origin=import': 'imported',
    'origin=source': 'sourced',
    [may]: 'draft',
  })) {
    expect([query, (await found(query)).join(' ')]).toEqual([query, titles]);
  }
  expect((await app.admin('GET', "/video-sitemap/videos?country=D'E")).status).toBe(400);
});

test("a role's counts and pages are of its own videos, and it cannot search by a hidden field", async () => {
  await seed(app, 30, { vary: () => ({ locale: 'fr' }) });
  await seed(app, 5100, { from: 30 });
  const userWith = (limits) => app.createAdmin([...own('read'), ...manager(['read'], limits)]);
  const french = await userWith({ locales: ['fr'] });
  expect(await found('group=listed', french)).toHaveLength(30);
  expect((await dataOf('GET', '/overview', undefined, french)).counts.listed).toBe(30);
  expect((await dataOf('GET', '/videos?offset=5125')).items).toHaveLength(5);
  expect(await found('', await userWith({ conditions: ['admin::is-creator'] }))).toEqual([]);
  const blind = await userWith({ fields: ['title'] });
  expect((await blind('GET', '/video-sitemap/videos?country=DE')).status).toBe(403);
  expect((await dataOf('GET', '/videos', undefined, blind)).items[0].rights).toEqual({});
});

test('all that a search finds are changed, past one page, with their translations', async () => {
  await seed(app, 60, {
    vary: (n) => ({ restriction: n % 2 ? { relationship: 'allow', countries: ['US'] } : null }),
  });
  await act(app, 'update', {
    documentId: 'doc0',
    locale: 'fr',
    data: video('v0', { loc: '/fr', ...allow('DE', 'FR') }),
    status: 'published',
  });
  const filter = { group: 'listed', country: 'DE', locale: 'en' };
  await dataOf('POST', '/jobs/restrict', {
    filter,
    field: 'restriction',
    operation: 'hide',
    value: ['DE'],
    applyToLive: true,
    allLocales: true,
  });
  const job = await eventually(() =>
    dataOf('GET', '/jobs/restrict').then((job) => job.state !== 'running' && job)
  );
  expect(job).toMatchObject({ state: 'done', result: { drafts: 31, live: 31, skipped: 0 } });
  expect(await inSitemap('restriction')).toEqual([
    ...Array(30).fill('DE'),
    'FR',
    ...Array(30).fill('US'),
  ]);
  expect(await found('country=DE')).toEqual([]);
});

test('a draft and its live version each keep the rest of their own rule', async () => {
  const stored = await publish(app, video('a', allow('US')));
  await act(app, 'update', { documentId: stored.documentId, data: allow('CA') });
  await dataOf('POST', '/restrict', {
    videos: [stored],
    field: 'restriction',
    operation: 'show',
    value: ['DE'],
    applyToLive: true,
  });
  expect(await inSitemap('restriction')).toEqual(['US DE']);
  expect(await act(app, 'findFirst')).toMatchObject(allow('CA', 'DE'));
});

test('a change that changes nothing writes nothing, and a faulty draft does not shield its live version', async () => {
  const videos = [
    await publish(app, video('same', deny('DE'))),
    await publish(app, video('faulty')),
  ];
  await act(app, 'update', { documentId: videos[1].documentId, data: allow('XX') });
  expect(
    await dataOf('POST', '/restrict', {
      videos,
      field: 'restriction',
      operation: 'hide',
      value: ['DE'],
      applyToLive: true,
    })
  ).toEqual({ drafts: 0, live: 1, skipped: 0, unfit: { count: 1, titles: ['faulty'] } });
  expect(await inSitemap('restriction')).toEqual(['DE', 'DE']);
});

test("a form that changes the file takes none of another editor's facts", async () => {
  const { documentId } = await publish(app, video('a', { mimeType: 'video/mp4' }));
  const { data: form } = (await app.admin('GET', `${MANAGER}/${documentId}`)).body;
  await app.rest('PUT', `/${documentId}`, {
    contentLoc: 'https://cdn.example.com/b.webm',
    mimeType: 'video/webm',
  });
  const { __openedWith, mimeType } = form;
  const { body } = await app.admin('PUT', `${MANAGER}/${documentId}?locale=en`, {
    __openedWith,
    mimeType,
    contentLoc: 'https://cdn.example.com/c.mp4',
  });
  expect(body.data.mimeType).toBe('video/mp4');
});

test('a change leaves, and names, the videos that it would break', async () => {
  const videos = [
    await publish(app, video('old', { publicationDate: '2020-01-01T00:00:00Z' })),
    await publish(
      app,
      video('later', {
        publicationDate: '2091-01-01T00:00:00Z',
        platform: { relationship: 'allow', platforms: ['tv'] },
      })
    ),
  ];
  for (const change of [
    { field: 'expirationDate', value: '2090-01-01T00:00:00Z' },
    { field: 'platform', operation: 'hide', value: ['tv'] },
  ]) {
    expect(await dataOf('POST', '/restrict', { videos, applyToLive: true, ...change })).toEqual({
      drafts: 1,
      live: 1,
      skipped: 0,
      unfit: { count: 1, titles: ['later'] },
    });
  }
  expect(await inSitemap('expiration_date')).toEqual(['2090-01-01T00:00:00Z']);
});

test("bulk actions pass over a source's video, and a refused publish names every bad one", async () => {
  const sourced = await publishArticle('sourced');
  const bulk = (action, videos) =>
    app.admin('POST', `${MANAGER}/actions/${action}?locale=en`, {
      documentIds: videos.map(({ documentId }) => documentId),
    });
  const mine = await publish(app, video('mine'));
  expect((await bulk('bulkUnpublish', [sourced, mine])).body).toEqual({ count: 1 });
  expect(await listedTitles(app)).toEqual(['sourced']);
  const bad = [
    await act(app, 'create', { data: video('one', { rating: 9 }) }),
    await act(app, 'create', { data: video('two', { loc: 'x' }) }),
  ];
  const { message } = (await bulk('bulkPublish', [mine, ...bad])).body.error;
  for (const named of ['“one” (Rating)', '“two” (Page URL)']) expect(message).toContain(named);
  expect((await bulk('bulkDelete', [sourced])).body.error.message).toContain('“sourced” follows');
  await bulk('bulkDelete', [sourced, mine, ...bad]);
  expect(await found('')).toEqual(['sourced']);
});

test('a relation offers videos by title, and searches titles', async () => {
  await publish(app, video('Rye loaf'));
  const { documentId } = await publish(app, video('Brioche'));
  const { body } = await app.admin(
    'GET',
    `/content-manager/relations/${UID}/sequel?_q=rye&locale=en&id=${documentId}&pageSize=10&page=1`
  );
  expect(body.results.map(({ title }) => title)).toEqual(['Rye loaf']);
});

test('a duplicate keeps a date that was typed, and not one that publishing gave', async () => {
  for (const [publicationDate, kept] of [
    [undefined, null],
    ['2020-02-03T04:05:06.000Z', '2020-02-03T04:05:06.000Z'],
  ]) {
    const { documentId } = await publish(app, video('a', { publicationDate }));
    expect((await app.admin('POST', `${MANAGER}/auto-clone/${documentId}?locale=en`)).status).toBe(
      200
    );
    expect((await act(app, 'clone', { documentId })).entries[0].publicationDate).toBe(kept);
  }
});

test('one video written three ways is once on its page, and once in the count of its file', async () => {
  for (const playerLoc of [
    'https://youtu.be/abcDEF_-123',
    'https://www.youtube-nocookie.com/embed/abcDEF_-123',
    'https://www.youtube.com/embed/abcDEF_-123?rel=0',
  ]) {
    await publish(app, video('a', { contentLoc: null, playerLoc }));
  }
  await settledBuilds(app);
  expect(await inSitemap('player_loc')).toEqual([
    'https://www.youtube.com/embed/abcDEF_-123?rel=0',
  ]);
  expect(await dataOf('GET', '/overview')).toMatchObject({
    counts: { listed: 1, leftOut: 2 },
    files: [{ videos: 1 }],
  });
});

test('REST, too, drops the filled-in facts of a file that it replaces', async () => {
  const { afterFilling } = require('../../server/src/shared');
  const form = afterFilling(video('a'), 'contentLoc', {
    contentLoc: 'https://cdn.example.com/a.webm',
    mimeType: 'video/webm',
    width: 320,
  });
  const { documentId } = (await app.admin('POST', MANAGER, { ...form, height: 180 })).body.data;
  const { body } = await app.rest('PUT', `/${documentId}`, {
    contentLoc: 'https://cdn.example.com/b.mp4',
  });
  expect(body.data).toMatchObject({ mimeType: null, width: null, height: 180 });
  expect(body.data).not.toHaveProperty('filledFrom');
});
