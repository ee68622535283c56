const { setTimeout: sleep } = require('node:timers/promises');

const fc = require('fast-check');

const articles = require('../support/article-videos');
const { startClock, stopClock } = require('../support/clock');
const { CLIENT, describeOnServer } = require('../support/database');
const {
  crawlMrss,
  errorsOf,
  eventually,
  listedTitles,
  settledBuilds,
  valuesIn,
} = require('../support/feeds');
const { importContent, toCsv } = require('../support/import');
const { MANAGER, useStrapi } = require('../support/strapi');
const { act, actOn, addLocale, callService, publish, video } = require('../support/videos');

const app = useStrapi({ settings: { siteUrl: 'https://www.example.com', sources: [articles] } });
beforeAll(async () => {
  for (const locale of ['fr', 'de']) await addLocale(app, locale);
  await app.owner();
});

const storedRows = () => app.run(({ rows }) => rows.findMany({ orderBy: 'id' }));
const liveTitles = (rows) => rows.flatMap((row) => (row.publishedAt ? row.title : [])).sort();
const onArticle = (action, params) => actOn(app, articles.uid, action, params);
const article = (name) => ({
  title: name,
  slug: 'story',
  body: 'Text.',
  clips: [1, 2].map((n) => ({
    title: `${name}${n}`,
    thumbnail: 'https://img.example.com/story.jpg',
    file: `https://cdn.example.com/${name}${n}.mp4`,
  })),
});

test.each([
  ['first publishes', 'draft'],
  ['republishes', 'published'],
])('concurrent %s all succeed, and leave one published row', async (_, status) => {
  // The later ones arrive while the earlier are replacing the published row.
  for (const gap of [0, 5, 10, 20, 40]) {
    const { documentId } = await act(app, 'create', { data: video(`gap${gap}`), status });
    const answers = await Promise.all(
      [0, 1, 2, 3, 4, 5].map(async (at) => {
        await sleep(at * gap);
        return at % 2
          ? app.admin('POST', `${MANAGER}/${documentId}/actions/publish`, {})
          : app.rest('PUT', `/${documentId}`, { duration: 5 });
      })
    );
    expect(await errorsOf(app)).toEqual([]);
    expect(answers.map((answer) => answer.status)).toEqual([200, 200, 200, 200, 200, 200]);
    expect(liveTitles(await storedRows())).toEqual([`gap${gap}`]);
    await act(app, 'delete', { documentId });
  }
});

const single =
  (action) =>
  ({ documentIds: [documentId], locale }) =>
    app.admin('POST', `${MANAGER}/${documentId}/actions/${action}`, { locale });
const bulk =
  (action) =>
  ({ documentIds, locale }) =>
    app.admin('POST', `${MANAGER}/actions/${action}?locale=${locale}`, { documentIds });

const WRITERS = {
  publish: single('publish'),
  unpublish: single('unpublish'),
  discard: single('discard'),
  bulkPublish: bulk('bulkPublish'),
  bulkUnpublish: bulk('bulkUnpublish'),
  save: ({ documentIds: [id], locale }) =>
    app.admin('PUT', `${MANAGER}/${id}`, { locale, duration: 7 }),
  put: ({ documentIds: [id], locale }) =>
    app.rest('PUT', `/${id}?locale=${locale}`, { duration: 5 }),
  addGerman: ({ documentIds: [id] }) => app.rest('PUT', `/${id}?locale=de`, video('de')),
  deleteGerman: ({ documentIds: [id] }) => app.rest('DELETE', `/${id}?locale=de`),
  publishAll: ({ documentIds: [documentId] }) => act(app, 'publish', { documentId, locale: '*' }),
  restrict: ({ documentIds, locale }) =>
    app.admin('POST', '/video-sitemap/restrict', {
      field: 'platform',
      value: { relationship: 'allow', platforms: ['tv'] },
      applyToLive: true,
      videos: documentIds.map((documentId) => ({ documentId, locale })),
    }),
  import: () =>
    importContent(app, toCsv(['b', 'a'].map((name) => video(name, { duration: 9 }))), {
      publish: true,
    }),
  regenerate: () => callService(app, 'feeds', 'regenerate'),
  editArticle: ({ story, locale }) =>
    onArticle('update', { documentId: story, data: article(locale), status: 'published' }),
  unpublishArticle: ({ story }) => onArticle('unpublish', { documentId: story }),
  sync: () => callService(app, 'sources', 'sync'),
};

const round = fc.array(
  fc.record({
    writer: fc.constantFrom(...Object.keys(WRITERS)),
    locale: fc.constantFrom('en', 'fr'),
    reversed: fc.boolean(),
    delay: fc.nat(60),
  }),
  { minLength: 7, maxLength: 7 }
);

test('any writers at once all succeed, and no version is doubled or lost', async () => {
  for (const [n, writes] of fc.sample(round, { seed: 3, numRuns: 30, unbiased: true }).entries()) {
    await app.run(({ rows }) => rows.deleteMany({}));
    await importContent(app, toCsv([video('a'), video('b')]), { publish: n % 2 === 0 });
    const ids = (await act(app, 'findMany', { sort: 'title' })).map(({ documentId }) => documentId);
    for (const documentId of ids) {
      await act(app, 'update', {
        documentId,
        locale: 'fr',
        data: video('fr'),
        status: 'published',
      });
    }
    const story = (await onArticle('create', { data: article('story'), status: 'published' }))
      .documentId;

    const statuses = await Promise.all(
      writes.map(async ({ writer, locale, reversed, delay }) => {
        await sleep(delay);
        const documentIds = reversed ? ids.toReversed() : ids;
        return (await WRITERS[writer]({ documentIds, locale, story })).status;
      })
    );

    expect(await errorsOf(app)).toEqual([]);
    // Unpublishing or discarding what another has just unpublished is a 404.
    expect(writes.filter((_, at) => statuses[at] >= 400 && statuses[at] !== 404)).toEqual([]);
    const rows = await storedRows();
    const versions = rows.map(
      (row) => `${row.documentId} ${row.locale} ${row.publishedAt ? 'live' : 'draft'}`
    );
    expect(versions).toEqual([...new Set(versions)]);
    expect(versions).toEqual(
      expect.arrayContaining(ids.flatMap((id) => [`${id} en draft`, `${id} fr draft`]))
    );
    expect(valuesIn(await crawlMrss(app), 'title').sort()).toEqual(liveTitles(rows));
    await onArticle('delete', { documentId: story });
  }
});

// SQLite has one connection, so nothing commits beside an open transaction.
describeOnServer('beside an open transaction', () => {
  /** Opens a transaction of the app's own and runs `first`. What it gives runs `last` and commits. */
  async function begin(first, argument) {
    await app.run(
      (scope, { source, argument }) =>
        new Promise((opened, failed) => {
          scope.committed = scope.strapi.db.transaction(async () => {
            await (0, eval)(source)(scope, argument);
            const last = await new Promise((resume) => opened(void (scope.resume = resume)));
            await (0, eval)(last)(scope, argument);
          });
          scope.committed.catch(failed);
        }),
      { source: String(first), argument }
    );
    return (last = () => {}) =>
      app.run((scope, source) => {
        scope.resume(source);
        return scope.committed;
      }, String(last));
  }

  const WAITING = {
    postgres: "pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()",
    mysql:
      "information_schema.processlist where db = database() and info like '%for update' and id <> connection_id() and time > 0",
  };
  const isAnyoneWaiting = () =>
    app.run(
      async ({ strapi: { db } }, from) =>
        (await db.connection.select(db.connection.raw('1')).fromRaw(from)).length,
      WAITING[CLIENT]
    );

  test('an import that waited for a republish updates the new published row', async () => {
    await importContent(app, toCsv([video('a')]), { publish: true });
    const [{ documentId }] = await storedRows();
    const commit = await begin(
      ({ videos }, documentId) => videos.publish({ documentId }),
      documentId
    );
    const importing = importContent(app, toCsv([video('a', { title: 'A' })]), { publish: true });
    await eventually(isAnyoneWaiting);
    await commit();
    await importing;
    expect(liveTitles(await storedRows())).toEqual(['A']);
  });

  test('noting duplicates holds no row while it waits for another', async () => {
    const copies = [1, 2, 3, 4].map((n) =>
      video('a', { title: `copy${n}`, publishedAt: new Date((n * 1e12) / 4) })
    );
    const marked = async () =>
      (await storedRows()).flatMap((row) => (row.leftOut ? row.title : []));
    await settledBuilds(app);
    await stopClock(app, Date.now());
    await app.run(({ rows }, data) => rows.createMany({ data }), copies);
    const [, { id }] = await storedRows();
    const commit = await begin(
      ({ strapi }, id) =>
        strapi.db
          .queryBuilder('plugin::video-sitemap.video')
          .select('id')
          .where({ id })
          .forUpdate()
          .execute(),
      id
    );
    await startClock(app);

    await eventually(async () => (await marked()).length);
    expect(await marked()).toEqual(['copy1', 'copy3']);
    await commit(({ rows }) => rows.delete({ where: { title: 'copy1' } }));
    await eventually(async () => (await marked()).join() === 'copy2,copy3');
  });

  test('a publish replaces one that came after the transaction first read', async () => {
    const { documentId } = await act(app, 'create', { data: video('a') });
    const commit = await begin(({ rows }) => rows.count(), documentId);
    await act(app, 'publish', { documentId });
    await commit(({ videos }, documentId) => videos.publish({ documentId }));
    expect(liveTitles(await storedRows())).toEqual(['a']);
  });

  test('updateMany is seen on a row that came after the transaction first read', async () => {
    const commit = await begin(({ rows }) => rows.count());
    await publish(app, video('a'));
    await commit(({ rows }) =>
      rows.updateMany({ where: { title: 'a' }, data: { loc: 'https://www.example.com/moved' } })
    );
    expect(await listedTitles(app)).toEqual(['a']);
    expect((await app.get('/api/video-sitemap/json-ld?page=/moved')).body).toMatchObject([
      { name: 'a' },
    ]);
  });
});
