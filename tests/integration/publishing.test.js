const { listedTitles, fetchXml } = require('../support/feeds');
const { MANAGER, useStrapi } = require('../support/strapi');
const { EVERY_FIELD, act, addLocale, publish, video } = require('../support/videos');

const app = useStrapi({
  files: {
    'src/index.js': `module.exports = { register({ strapi }) {
      strapi.documents.use(async ({ params }, next) => {
        if (params.data?.title === 'filled in') params.data.description = 'By the app.';
        if (!params.documentId?.startsWith('slow')) return next();
        return (globalThis.slowCall = new Promise((done) => setTimeout(done, 200)).then(next));
      });
    } };`,
  },
});
beforeAll(() => addLocale(app, 'fr'));

const fieldsIn = (error) => error.details.errors.map(({ path }) => path.join()).sort();
const draft = (data, more) => act(app, 'create', { data, ...more });
const live = (documentId) => act(app, 'findOne', { documentId, status: 'published' });

describe('drafts', () => {
  test('save however incomplete, and whatever rule they break', async () => {
    const data = { title: 'x'.repeat(300), loc: 'nonsense', duration: 0, rating: 9, tags: [''] };
    const { status, body } = await app.rest('POST', '?status=draft', data);
    expect(status).toBe(201);
    expect(body.data).toMatchObject(data);
    expect(await listedTitles(app)).toEqual([]);
  });

  test.each([
    ['duration', 2 ** 31],
    ['width', 1.5],
    ['viewCount', '9007199254740993'],
    ['rating', 'good'],
    ['publicationDate', 'yesterday'],
    ['tags', 'a, b'],
    ['prices', [[[[[1]]]]]],
    ['title', { text: 'x' }],
  ])('refuse a %s that no column could hold', async (field, value) => {
    const { status, body } = await app.rest('POST', '?status=draft', { [field]: value });
    expect(status).toBe(400);
    expect(fieldsIn(body.error)).toEqual([field]);
  });

  test('drop the characters that PostgreSQL cannot store', async () => {
    const { body } = await app.rest(
      'POST',
      '',
      video('nul', { title: 'a\0b', tags: ['c\0\ud800d'] })
    );
    expect(body.data).toMatchObject({ title: 'ab', tags: ['cd'] });
  });
});

describe('publishing is checked', () => {
  const broken = { title: 'Broken', duration: 1.5, rating: 6 };
  const BROKEN_FIELDS = ['contentLoc', 'description', 'duration', 'loc', 'rating', 'thumbnailLoc'];

  test('on REST create, with every broken rule listed and nothing written', async () => {
    const { status, body } = await app.rest('POST', '', broken);
    expect([status, body.error.name]).toEqual([400, 'ValidationError']);
    expect(fieldsIn(body.error)).toEqual(BROKEN_FIELDS);
    expect(await app.run(({ rows }) => rows.count())).toBe(0);
  });

  test('on REST update, where the published version stays', async () => {
    const { documentId } = await publish(app, video('kept'));
    const { status, body } = await app.rest('PUT', `/${documentId}`, { title: 'New', loc: null });
    expect([status, fieldsIn(body.error)]).toEqual([400, ['loc']]);
    expect(await listedTitles(app)).toEqual(['kept']);
  });

  test('on the Publish button', async () => {
    const { status, body } = await app.admin(
      'POST',
      `${MANAGER}/actions/publish`,
      video('a', { rating: 6 })
    );
    expect([status, fieldsIn(body.error)]).toEqual([400, ['rating']]);
  });

  test('for each locale, all or none', async () => {
    const { documentId } = await draft(video('english'));
    await act(app, 'update', { documentId, locale: 'fr', data: { title: 'Français' } });
    await expect(act(app, 'publish', { documentId, locale: '*' })).rejects.toThrow('“Français”');
    expect(await listedTitles(app)).toEqual([]);
  });

  test('in bulk, all or none, naming the video', async () => {
    const drafts = [
      video('a'),
      video('bad', { thumbnailLoc: null }),
      video('c', { documentId: 'slow1' }),
    ];
    const documentIds = [];
    for (const data of drafts) documentIds.push((await draft(data)).documentId);
    const { status, body } = await app.admin('POST', `${MANAGER}/actions/bulkPublish`, {
      documentIds,
    });
    expect(status).toBe(400);
    expect(body.error.message).toMatch(/“bad” cannot be published\. Thumbnail URL/);
    await app.run(() => globalThis.slowCall.catch(() => {}));
    expect(await listedTitles(app)).toEqual([]);
  });

  test('before anything is written, for a caller that catches the error and commits', async () => {
    const { documentId } = await publish(app, video('kept'));
    await app.run(
      ({ strapi, videos }, documentId) =>
        strapi.db.transaction(() =>
          videos.update({ documentId, status: 'published', data: { title: '' } }).catch(() => {})
        ),
      documentId
    );
    expect(await listedTitles(app)).toEqual(['kept']);
  });

  test("after the app's own middlewares have filled fields in", async () => {
    await publish(app, video('filled in', { description: null }));
    expect(await listedTitles(app)).toEqual(['filled in']);
  });

  test('and a path with no base names the setting', async () => {
    const { body } = await app.rest('POST', '', video('a', { loc: '/a', thumbnailLoc: '/a.jpg' }));
    expect(body.error.details.errors.map(({ message }) => /\w+Url/.exec(message)[0])).toEqual([
      'siteUrl',
      'mediaUrl',
    ]);
  });
});

describe('the publication date', () => {
  test('is set at first publish, and kept through edits and an unpublish', async () => {
    const { documentId } = await draft(video('a'));
    const before = Date.now();
    await act(app, 'publish', { documentId });
    const { publicationDate } = await live(documentId);
    expect(Date.parse(publicationDate)).toBeGreaterThanOrEqual(before);
    expect((await app.admin('GET', `${MANAGER}/${documentId}`)).body.data.status).toBe('published');

    await app.rest('PUT', `/${documentId}`, { title: 'b', publicationDate: null });
    await act(app, 'unpublish', { documentId });
    await act(app, 'publish', { documentId });
    expect(await live(documentId)).toMatchObject({ title: 'b', publicationDate });
  });

  test('is not set on a video that has expired', async () => {
    const { publicationDate } = await publish(
      app,
      video('a', { expirationDate: '2001-01-01T00:00:00Z' })
    );
    expect(publicationDate).toBeNull();
  });

  test('when cleared on a scheduled video, lists it now', async () => {
    const { documentId } = await publish(
      app,
      video('a', { publicationDate: '2090-01-01T00:00:00Z' })
    );
    await app.rest('PUT', `/${documentId}`, { publicationDate: null });
    expect(await listedTitles(app)).toEqual(['a']);
  });
});

describe('REST', () => {
  test('gives back every field, and none of the bookkeeping', async () => {
    const { body } = await app.rest('POST', '', EVERY_FIELD);
    const { data } = (await app.rest('GET', `/${body.data.documentId}`)).body;
    expect(data).toMatchObject(EVERY_FIELD);
    const others = Object.keys(data).filter((name) => !(name in EVERY_FIELD));
    expect(others.sort()).toEqual([
      'createdAt',
      'documentId',
      'id',
      'locale',
      'publishedAt',
      'updatedAt',
    ]);
  });

  test('is closed to the public', async () => {
    expect((await app.get('/api/video-sitemap/videos')).status).toBe(403);
  });

  test('answers 404 for a video that does not exist', async () => {
    expect((await app.rest('PUT', '/nothing', { title: 'x' })).status).toBe(404);
  });
});

test('each locale is a video of its own, with a guid that never changes', async () => {
  const { documentId } = await publish(app, video('english'));
  await app.rest('PUT', `/${documentId}?locale=fr`, video('french'));
  const guids = async () => (await fetchXml(app, '/video-mrss.xml')).values('guid');
  const before = await guids();
  expect(new Set(before).size).toBe(2);

  await app.rest('PUT', `/${documentId}`, video('moved'));
  expect(await listedTitles(app)).toEqual(['french', 'moved']);
  expect(await guids()).toEqual(before);
});

test('a clone is a draft, and discarding a draft leaves the feeds as they are', async () => {
  const { documentId } = await publish(app, video('a'));
  const { etag } = await fetchXml(app, '/video-sitemap.xml');
  await act(app, 'clone', { documentId, data: { title: 'copy' } });
  await act(app, 'update', { documentId, data: { title: 'pending' } });
  await act(app, 'discardDraft', { documentId });
  expect((await fetchXml(app, '/video-sitemap.xml')).etag).toBe(etag);
});
