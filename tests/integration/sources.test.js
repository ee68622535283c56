const articles = require('../support/article-videos');
const { eventually, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { drafts } = require('../support/import');
const { UID, createProject, useStrapi } = require('../support/strapi');
const { actOn, addLocale, callService, publish, video } = require('../support/videos');

const ARTICLE = 'api::article.article';
const NOTE = 'api::note.note';

// Neither localised nor drafted, with blocks and a dynamic zone.
const NOTE_SCHEMA = {
  kind: 'collectionType',
  collectionName: 'notes',
  info: { singularName: 'note', pluralName: 'notes', displayName: 'Note' },
  attributes: {
    title: { type: 'string' },
    related: { type: 'relation', relation: 'oneToOne', target: UID },
    text: { type: 'blocks' },
    zone: { type: 'dynamiczone', components: ['shared.clip'] },
  },
};
const notes = {
  uid: NOTE,
  populate: { zone: true },
  toVideos: async (note) => {
    if (note.title === 'throws') throw new Error('No\0 good');
    if (note.title === 'no array') return null;
    const expirationDate = '2090-01-31 6:00 PM';
    if (note.title === 'mended') {
      return [
        {
          loc: '/note',
          title: 'x'.repeat(200),
          duration: 23.857,
          contentLoc: '//youtu.be/aaaaaaaaaaa',
        },
      ];
    }
    if (note.title === 'typo') return [{ titel: 'x' }];
    return note.zone.map((clip) => ({
      loc: '/note',
      title: note.title,
      expirationDate,
      description: note.text ?? '2 * 3 * 4 <b>',
      thumbnailLoc: clip.thumbnail,
      contentLoc: clip.file,
    }));
  },
};
const settings = {
  siteUrl: 'https://www.example.com',
  mediaUrl: 'https://cms.example.com',
  sources: [
    {
      ...articles,
      toVideos: new Function(
        'entry',
        `return Promise.resolve(globalThis.beforeMapping?.(entry)).then(() => (${articles.toVideos})(entry));`
      ),
    },
    notes,
  ],
};
const files = { 'src/api/note/content-types/note/schema.json': NOTE_SCHEMA };

const app = useStrapi({ settings, files });
beforeAll(() => addLocale(app, 'fr'));
beforeEach(async () => {
  await app.run(
    ({ strapi }, uids) => Promise.all(uids.map((uid) => strapi.db.query(uid).deleteMany({}))),
    [ARTICLE, NOTE]
  );
  await settledBuilds(app);
});

const on = (uid, action, params, target = app) => actOn(target, uid, action, params);
const sync = (target = app) => callService(target, 'sources', 'sync');
const clip = (title, more) => ({
  title,
  file: `/uploads/${title}.mp4`,
  thumbnail: '/uploads/t.jpg',
  ...more,
});
const article = (...clips) => ({ title: 'Article', slug: 'a', body: 'Text.', clips });
const published = (data, more) => ({ data, status: 'published', ...more });
const problems = async () =>
  (await app.admin('GET', '/video-sitemap/findings/sync')).body.data.items;

const leftOut = async () =>
  (await app.admin('GET', '/video-sitemap/videos?group=leftOut')).body.data.items;

async function identities() {
  const { values } = await fetchXml(app, '/video-mrss.xml');
  return values('title')
    .map((title, at) => [title, values('guid')[at], values('dcterms:valid')[at]])
    .sort();
}

test('videos follow the published version of an entry, in each locale', async () => {
  const { documentId } = await on(ARTICLE, 'create', { data: article(clip('a'), clip('b')) });
  expect(await drafts(app)).toEqual([]);
  await on(ARTICLE, 'publish', { documentId });
  await on(ARTICLE, 'update', { documentId, data: article(clip('pending')) });
  await on(ARTICLE, 'update', published(article(clip('french')), { documentId, locale: 'fr' }));
  expect(await listedTitles(app)).toEqual(['a', 'b', 'french']);
  expect(await drafts(app, { locale: 'fr' })).toMatchObject([{ title: 'french' }]);

  await on(ARTICLE, 'unpublish', { documentId });
  expect(await listedTitles(app)).toEqual(['french']);
  await on(ARTICLE, 'delete', { documentId, locale: '*' });
  expect(await app.run(({ rows }) => rows.count())).toBe(0);
});

test('they come down in the transaction of the entry, and a rollback keeps them', async () => {
  const { documentId } = await on(ARTICLE, 'create', published(article(clip('a'))));
  const within = await app.run(
    ({ strapi, rows }, [uid, documentId]) =>
      strapi.db
        .transaction(async () => {
          await strapi.documents(uid).unpublish({ documentId });
          throw await rows.count();
        })
        .catch((count) => count),
    [ARTICLE, documentId]
  );
  expect([within, await listedTitles(app)]).toEqual([0, ['a']]);
});

test('reordering, and a break that is mended, keep the guid and the date', async () => {
  const { documentId } = await on(ARTICLE, 'create', published(article(clip('a'), clip('b'))));
  const before = await identities();
  const update = (...clips) => on(ARTICLE, 'update', published(article(...clips), { documentId }));
  await update(clip('b'), clip('a'));
  expect(await identities()).toEqual(before);

  await update(clip('b'), clip('a', { thumbnail: 'rtmp://x/y' }));
  expect(await listedTitles(app)).toEqual(['b']);
  expect(await leftOut()).toMatchObject([
    {
      source: { uid: ARTICLE, documentId },
      title: 'a',
      listing: { problems: [{ field: 'thumbnailLoc' }] },
    },
  ]);
  const mend = `/content-manager/collection-types/${ARTICLE}/${documentId}/actions/publish`;
  expect((await app.admin('POST', mend, article(clip('a'), clip('b')))).status).toBe(200);
  expect([await identities(), await leftOut()]).toEqual([before, []]);
});

test.each([
  ['throws', 'No good'],
  ['no array', 'must return an array'],
  ['typo', '"titel"'],
])('a mapping that fails (%s) never blocks the entry', async (title, error) => {
  const { documentId } = await on(NOTE, 'create', {
    data: { title: 'fine', zone: [{ __component: 'shared.clip', ...clip('a') }] },
  });
  expect(await listedTitles(app)).toEqual(['fine']);
  expect(await on(NOTE, 'update', { documentId, data: { title } })).toMatchObject({ title });
  expect(await listedTitles(app)).toEqual([]);
  expect(await problems()).toMatchObject([{ documentId, error: expect.stringContaining(error) }]);
  await on(NOTE, 'delete', { documentId });
  expect(await problems()).toEqual([]);
});

test('rich text and blocks become plain text, and plain text stays as typed', async () => {
  const words = (text, more) => ({ type: 'text', text, ...more });
  const text = [
    {
      type: 'paragraph',
      children: [
        words('One '),
        words('bold', { bold: true }),
        { type: 'link', url: 'https://example.com', children: [words(' link')] },
      ],
    },
    {
      type: 'list',
      format: 'ordered',
      children: [{ type: 'list-item', children: [words('Two')] }],
    },
  ];
  const zone = (name) => [{ __component: 'shared.clip', ...clip(name) }];
  await on(NOTE, 'create', { data: { title: 'blocks', text, zone: zone('a') } });
  await on(NOTE, 'create', { data: { title: 'plain', zone: zone('b') } });
  await on(
    ARTICLE,
    'create',
    published({
      ...article(clip('c')),
      body: `# Head\n\n**Bold** [link](/x) & ${'long '.repeat(500)}`,
    })
  );
  const [blocks, plain, rich] = (await drafts(app)).map(({ description }) => description);
  expect([blocks, plain]).toEqual(['One bold link\nTwo', '2 * 3 * 4 <b>']);
  expect(rich).toMatch(/^Head\nBold link & long [a-z ]+…$/);
});

test('an article with no slug is reported, and not listed', async () => {
  await on(ARTICLE, 'create', published({ ...article(clip('a')), slug: null }));
  expect(await listedTitles(app)).toEqual([]);
  expect(await problems()).toMatchObject([{ problems: [{ field: 'loc', code: 'required' }] }]);
});

test('a thumbnail can come from a media field', async () => {
  const cover = await app.run(({ strapi }) =>
    strapi.db.query('plugin::upload.file').create({
      data: {
        name: 'c',
        hash: 'c',
        mime: 'image/png',
        size: 1,
        url: '/uploads/c.png',
        provider: 'local',
        folderPath: '/',
      },
    })
  );
  await on(
    ARTICLE,
    'create',
    published({ ...article(clip('a', { thumbnail: null })), cover: cover.id })
  );
  expect((await fetchXml(app, '/video-sitemap.xml')).values('video:thumbnail_loc')).toEqual([
    'https://cms.example.com/uploads/c.png',
  ]);
});

test('values are mended as in an import', async () => {
  const data = { title: 'mended', zone: [{ __component: 'shared.clip', ...clip('a') }] };
  await on(NOTE, 'create', { data });
  expect(await drafts(app, { status: 'published' })).toMatchObject([
    {
      title: `${'x'.repeat(99)}…`,
      duration: 24,
      playerLoc: 'https://www.youtube.com/embed/aaaaaaaaaaa',
      thumbnailLoc: 'https://i.ytimg.com/vi/aaaaaaaaaaa/hqdefault.jpg',
    },
  ]);
  expect(await listedTitles(app)).toHaveLength(1);
});

describe('toVideos', () => {
  const behave = (work) =>
    app.run(
      (_, work) => void (globalThis.beforeMapping = work && (0, eval)(work)),
      work && String(work)
    );
  const retitle = (documentId, title) =>
    on(ARTICLE, 'update', published(article(clip(title)), { documentId }));
  afterEach(() => behave());

  test('is not called for a draft, and a sync in which it throws takes nothing down', async () => {
    const { documentId } = await on(ARTICLE, 'create', published(article(clip('a'))));
    await behave(() => Promise.reject(new Error('Down')));
    await on(ARTICLE, 'update', { documentId, data: { title: 'Pending' } });
    await app.admin('PUT', `/content-manager/collection-types/${ARTICLE}/${documentId}`, {
      title: 'Again',
    });
    expect(await problems()).toEqual([]);
    expect([await sync(), await listedTitles(app)]).toMatchObject([{ problems: 1 }, ['a']]);
  });

  test('loses no save through a SQL error, and is tried again by itself', async () => {
    await behave(() =>
      globalThis.strapi.db.query('api::note.note').findMany({ where: { nothing: 1 } })
    );
    const { status, body } = await app.admin(
      'POST',
      `/content-manager/collection-types/${ARTICLE}/actions/publish`,
      article(clip('a'))
    );
    expect([status, await problems()]).toMatchObject([200, [{ documentId: body.data.documentId }]]);
    await behave();
    await eventually(async () => !(await problems()).length);
    expect(await listedTitles(app)).toEqual(['a']);
  });

  test('holds up no request while it is slow, and a late answer does not undo a later edit', async () => {
    const { documentId } = await on(ARTICLE, 'create', published(article(clip('a'))));
    await behave(
      ({ clips }) => clips[0].title === 'slow' && new Promise((go) => (globalThis.go = go))
    );
    const slow = retitle(documentId, 'slow');
    await eventually(() => app.run(() => Boolean(globalThis.go)));
    expect(await listedTitles(app)).toEqual(['a']);
    await retitle(documentId, 'later');
    await app.run(() => globalThis.go());
    await slow;
    expect(await listedTitles(app)).toEqual(['later']);
  });
});

test('sync repairs what no hook saw, beside editors, and a second sync changes nothing', async () => {
  const ids = [];
  for (let n = 0; n < 12; n++) {
    ids.push((await on(ARTICLE, 'create', published(article(clip(`c${n}`))))).documentId);
  }
  await publish(app, video('by hand'));
  await app.run(async ({ strapi, rows }, ids) => {
    const entry = (at) => strapi.db.connection('articles').where('document_id', ids[at]);
    await entry(0).delete();
    await entry(1).update({ body: 'Changed.' });
    await rows.deleteMany({ where: { title: 'c2' } });
  }, ids);
  expect(await sync()).toEqual({ entries: 11, created: 1, updated: 1, removed: 1, problems: 0 });

  await app.run(({ rows }) => rows.deleteMany({ where: { sourceEntry: { $notNull: true } } }));
  await Promise.all([
    sync(),
    sync(),
    ...ids.slice(4).map((documentId) => on(ARTICLE, 'unpublish', { documentId })),
  ]);
  expect(await listedTitles(app)).toEqual(['by hand', 'c1', 'c2', 'c3']);
  expect(await sync()).toEqual({ entries: 3, created: 0, updated: 0, removed: 0, problems: 0 });
});

test('sync backfills a new source, follows a changed mapping, and clears a removed one', async () => {
  const project = await createProject();
  async function titlesWith(sources, prepare) {
    const restarted = await project.start({ settings: { ...settings, sources } });
    await prepare?.(restarted);
    await sync(restarted);
    return listedTitles(restarted).finally(restarted.stop);
  }
  const renamed = {
    ...articles,
    toVideos: (entry) => [
      {
        loc: '/a',
        title: entry.title,
        description: 'x',
        thumbnailLoc: '/t.jpg',
        contentLoc: entry.clips[0].file,
      },
    ],
  };
  try {
    expect(
      await titlesWith([], (target) => on(ARTICLE, 'create', published(article(clip('a'))), target))
    ).toEqual([]);
    expect(await titlesWith([articles])).toEqual(['a']);
    expect(await titlesWith([renamed])).toEqual(['Article']);
    expect(await titlesWith([])).toEqual([]);
  } finally {
    await project.remove();
  }
});
