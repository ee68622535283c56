const fs = require('node:fs');

const { CLIENT, describeOnServer } = require('../support/database');
const { MANAGER, UID, VIDEO_SCHEMA, useStrapi } = require('../support/strapi');
const { addLocale, publish, video } = require('../support/videos');

/*
 * What server/src/strapi assumes of Strapi's private parts. A failure here, after an upgrade of
 * Strapi, names the assumption. extensions.test.js holds those about unawaited work and the
 * validator, and boot.test.js that about persisted tables.
 */

const article = { type: 'relation', relation: 'oneToOne', target: 'api::article.article' };
const app = useStrapi({ files: { [VIDEO_SCHEMA]: { attributes: { article } } } });

/** The SQL that `work` causes. */
async function sqlOf(work) {
  await app.run((scope) => {
    scope.sql = [];
    scope.strapi.db.connection.on('query', (scope.note = ({ sql }) => scope.sql.push(sql)));
  });
  await work();
  return app.run(({ strapi, sql, note }) => (strapi.db.connection.off('query', note), sql));
}

describe('the database', () => {
  test('names its dialect, tables, link tables and indexes, and makes document ids', async () => {
    const found = await app.run(async ({ strapi: { db } }, uid) => {
      const { tableName, attributes } = db.metadata.get(uid);
      return {
        client: db.dialect.client,
        tables: [tableName, attributes.article.joinTable.name],
        indexes: (await db.dialect.schemaInspector.getIndexes(tableName)).map(({ name }) => name),
        documentId: attributes.documentId.default(),
      };
    }, UID);
    expect(found).toEqual({
      client: CLIENT,
      tables: ['video_sitemap_videos', 'video_sitemap_videos_article_lnk'],
      indexes: expect.arrayContaining(['video_sitemap_videos_sitemap_idx']),
      documentId: expect.stringMatching(/^[a-z\d]{24}$/),
    });
  });

  test('makes a table for a model, and keeps the row that imports lock', async () => {
    const counts = await app.run(({ strapi: { db } }) =>
      Promise.all([
        db.query('plugin::video-sitemap.change').count({ where: { page_hash: -1 } }),
        db.query('strapi::core-store').count({ where: { key: 'plugin_video-sitemap_derivation' } }),
      ])
    );
    expect(counts).toEqual([1, 1]);
  });

  test('has a query builder that joins the transaction, and fires no lifecycle', async () => {
    const seen = await app.run(
      ({ strapi: { db }, rows }, uid) =>
        db.transaction(async ({ trx, rollback }) => {
          await rows.create({ data: { title: 'a' } });
          let finds = 0;
          const stop = db.lifecycles.subscribe({ models: [uid], beforeFindMany: () => finds++ });
          const { length } = await db.queryBuilder(uid).select('*').execute();
          stop();
          const isSame = (await db.transaction()).get() === trx;
          await rollback();
          return { length, finds, isSame };
        }),
      UID
    );
    expect(seen).toEqual({ length: 1, finds: 0, isSame: true });
  });

  test('is told of a transfer by the switch for lifecycles', async () => {
    const floors = () =>
      app.run(({ strapi }) =>
        strapi.db
          .query('plugin::video-sitemap.change')
          .findMany({ where: { page_hash: -1 }, orderBy: { id: 'desc' } })
      );
    const transfer = (writes) =>
      app.run(async ({ strapi, rows }, writes) => {
        strapi.db.lifecycles.disable();
        await (writes ? rows.deleteMany({}) : rows.findMany());
        strapi.db.lifecycles.enable();
        await strapi.plugin('video-sitemap').service('feeds').settled();
      }, writes);
    const [before] = await floors();
    await transfer(false);
    expect((await floors())[0]).toEqual(before);
    await transfer(true);
    expect((await floors())[0].id).toBeGreaterThan(before.id);
  });
});

describe('the Content Manager', () => {
  test('has no action that writes a stored video, but those that are wrapped', async () => {
    const handlers = await app.run(({ strapi }) =>
      strapi
        .plugin('content-manager')
        .routes.admin.routes.filter(({ method }) => method !== 'GET')
        .flatMap(({ handler }) => /^collection-types\.(\w+)/.exec(handler)?.[1] ?? [])
    );
    const others = ['create', 'clone', 'autoClone', 'bulkFindForValidation'];
    expect([...new Set(handlers)].filter((name) => !others.includes(name)).sort()).toEqual(
      'bulkDelete bulkPublish bulkUnpublish delete discard publish unpublish update'.split(' ')
    );
  });

  test('answers a form through the wrapped action, with the private attribute that locks it', async () => {
    const { documentId } = await publish(app, video('a'));
    const { data } = (await app.admin('GET', `${MANAGER}/${documentId}`)).body;
    expect(data).toMatchObject({ sourceEntry: null, __openedWith: { guid: `${documentId}:en` } });
  });
});

test('i18n lists its locales, and marks the default', async () => {
  await addLocale(app, 'fr');
  expect((await app.admin('GET', '/video-sitemap/imports')).body.data.locales).toMatchObject([
    { code: 'en', name: 'English (en)', isDefault: true },
    { code: 'fr', name: 'fr', isDefault: false },
  ]);
});

test("the Content Manager gives a type's main field, and has the actions of single types that are wrapped", async () => {
  const found = await app.run(async ({ strapi }) => {
    const manager = strapi.plugin('content-manager');
    const { settings } = await manager
      .service('content-types')
      .findConfiguration({ uid: 'api::article.article' });
    return [settings.mainField, Object.keys(manager.controller('single-types'))];
  });
  expect(found).toEqual([
    'title',
    expect.arrayContaining(['createOrUpdate', 'delete', 'publish', 'unpublish', 'discard']),
  ]);
});

test('the media library has a sharp, found through the packages that depend on it', () => {
  const { sharpOf } = require('../../server/src/strapi/images');
  expect(sharpOf({ dirs: { app: { root: `${__dirname}/../app` } } }).versions).toHaveProperty(
    'vips'
  );
});

test("Review Workflows has the service and the attribute that an import's stand-in has", () => {
  const read = (file) =>
    fs.readFileSync(
      `${__dirname}/../../node_modules/@strapi/review-workflows/dist/server/${file}.js`,
      'utf8'
    );
  expect(read('services/workflows')).toMatch(/async getAssignedWorkflow \(uid, opts/);
  expect(read('constants/workflows')).toContain("ENTITY_STAGE_ATTRIBUTE = 'strapi_stage'");
});

describeOnServer('a transaction', () => {
  test("of the Content Manager's locks its video before it reads it, and only once", async () => {
    const { documentId } = await publish(app, video('a'));
    await app.owner();
    const sql = await sqlOf(() =>
      app.admin('POST', `${MANAGER}/${documentId}/actions/publish`, { title: 'b' })
    );
    const onVideos = sql.filter((text) =>
      /^select.*video_sitemap_videos\W.*document_id\W (?:=|in)/.test(text)
    );
    const isLook = (text) => /^select \Wid\W, \Wdocument_id\W from/.test(text);
    expect(onVideos.map(isLook)).toEqual(onVideos.map((_, at) => at < 2));
  });

  test("of the plugin's reads what others have committed", async () => {
    const seen = await app.run(async ({ strapi, videos }) => {
      const counts = [];
      const stop = strapi.documents.use(async (_, next) => {
        stop();
        const trx = (await strapi.db.transaction()).get();
        const count = async () =>
          counts.push(Number((await trx('video_sitemap_videos').count({ n: '*' }))[0].n));
        await count();
        await strapi.db.connection('video_sitemap_videos').insert({ title: 'beside' });
        await count();
        return next();
      });
      await videos.create({ data: {} });
      return counts;
    });
    expect(seen).toEqual([0, 1]);
  });
});
