const fs = require('node:fs');
const path = require('node:path');

const { BOOKKEEPING_TYPES } = require('../../server/src/catalogue/columns');
const articles = require('../support/article-videos');
const feeds = require('../support/feeds');
const { startMock } = require('../support/http');
const { importContent, toCsv } = require('../support/import');
const { RELEASES, buildOf, isInHistory } = require('../support/released');
const { describeIf } = require('../support/skip');
const { UID, VIDEO_SCHEMA, useProject } = require('../support/strapi');
const support = require('../support/videos');

const { crawlMrss, crawlSitemap, errorsOf, eventually, fetchXml, listedTitles, settledBuilds } =
  feeds;
const { EVERY_FIELD, act, actOn, addLocale, callService, publish, seed, seededTitles, video } =
  support;

const SITE = 'https://www.example.com';
const SETTINGS = {
  siteUrl: SITE,
  feedsUrl: SITE,
  mediaUrl: 'https://cms.example.com/base',
  feeds: { site: { host: 'www.example.com' }, baking: { category: 'Baking' } },
  sources: [articles],
  outbound: { allowedHosts: ['127.0.0.1'] },
};
const LOCALISED = { i18n: { localized: true } };
const OWN_FIELDS = {
  season: { type: 'integer', pluginOptions: LOCALISED },
  article: { type: 'relation', relation: 'oneToOne', target: articles.uid },
};

// With HOLD set, the migration waits until the test lets it go.
const project = useProject({
  files: {
    [VIDEO_SCHEMA]: { attributes: OWN_FIELDS },
    'src/index.js': `module.exports = { register({ strapi }) {
      const held = process.env.HOLD && new Promise((go) => (globalThis.letMigrate = go));
      const { get } = strapi.store;
      strapi.store.get = async (params) => (params.key.startsWith('upkeep') && (await held), get(params));
    } };`,
  },
});

const startToday = (more) => project.start({ settings: SETTINGS, ...more });
const startHeld = () => startToday({ env: { HOLD: '1' } });
const letMigrate = (app) => app.run(() => void globalThis.letMigrate());
const migrated = (app) => app.run(({ rows }) => rows.count({ where: { storedFormat: 2 } }));

describeIf(isInHistory(RELEASES[1]), "the first release's commit")('from format 1', () => {
  let build, released;
  beforeAll(() => {
    build = buildOf(RELEASES[1]);
    const source = fs.readFileSync(path.join(build, 'server/src/video/types.ts'), 'utf8');
    released = Object.keys(EVERY_FIELD).filter((field) =>
      new RegExp(`  ${field}\\??:`).test(source)
    );
  });
  const startReleased = (settings = SETTINGS) => project.start({ settings, build });

  const SHEET = [
    video('edited', { duration: 5 }),
    video('pending', { loc: '/watch/pending' }),
    video('down', { thumbnailLoc: '/down.jpg' }),
    video('unread', { restriction: 'CA MX' }),
    video('plain', { contentLoc: '/uploads/plain.mp4', category: 'Baking' }),
  ];

  async function fill(app) {
    await addLocale(app, 'fr');
    const clips = [{ title: 'clip', file: '/uploads/clip.mp4', thumbnail: '/uploads/clip.jpg' }];
    const story = await actOn(app, articles.uid, 'create', {
      data: { title: 'Story', slug: 'story', body: 'Text.', clips },
      status: 'published',
    });
    const full = Object.fromEntries(released.map((field) => [field, EVERY_FIELD[field]]));
    const { documentId } = await publish(app, { ...full, season: 3, article: story.documentId });
    await act(app, 'update', { documentId, data: { title: 'Full, pending' } });
    const french = video('français', { loc: '/fr/é?x=1', season: 4 });
    await act(app, 'update', { documentId, locale: 'fr', data: french, status: 'published' });
    await act(app, 'create', { data: { title: 'x'.repeat(300), loc: 'nonsense', rating: 9 } });
    await publish(app, video('later', { loc: '/later', publicationDate: '2090-01-01T00:00:00Z' }));
    await publish(app, video('over', { expirationDate: '2001-01-01T00:00:00Z' }));

    await importContent(app, toCsv(SHEET), { publish: true });
    const idOf = async (title) => (await act(app, 'findFirst', { filters: { title } })).documentId;
    await app.rest('PUT', `/${await idOf('edited')}`, { title: 'By an editor' });
    await act(app, 'update', { documentId: await idOf('pending'), data: { title: 'Not yet' } });
    await act(app, 'unpublish', { documentId: await idOf('down') });
  }

  async function stored(app) {
    const rows = await app.run(({ rows }) =>
      rows.findMany({ orderBy: 'id', populate: { article: { select: ['title'] } } })
    );
    const kept = ['imported', 'wasUnpublished', 'sourceEntry'];
    const isKept = ([name, value]) =>
      value !== null && (kept.includes(name) || !(name in BOOKKEEPING_TYPES));
    return rows.map((row) => Object.fromEntries(Object.entries(row).filter(isKept)));
  }

  /** The order of an item's elements, and of its attributes, means nothing. What the changelog announces is left out. */
  async function served(app) {
    const outputs = [];
    for (const stem of ['/video', '/video-site', '/video-baking']) {
      const { text, values } = await fetchXml(app, `${stem}-mrss.xml`);
      const names = [...text.matchAll(/<([\w:]+)([^>]*)>/g)].flatMap(([, tag, rest]) => [
        ...(/^(?:rss|channel|item|media:content|media:community)$/.test(tag) ? [] : [tag]),
        ...[...rest.matchAll(/(\w+)="/g)].map(([, attribute]) => `${tag}@${attribute}`),
      ]);
      const kept = names.filter((name) => !/^(?:dcterms:modified|dc:creator|rss@dc)$/.test(name));
      outputs.push(Object.fromEntries(kept.map((name) => [name, values(name)])));
      outputs.push((await fetchXml(app, `${stem}-sitemap.xml`)).text);
    }
    for (const page of [EVERY_FIELD.loc, '/articles/story']) {
      const { body } = await app.get(`/api/video-sitemap/json-ld?page=${page}`);
      outputs.push(
        body.map((object) => ({ ...object, inLanguage: undefined, publication: undefined }))
      );
    }
    return outputs;
  }

  test('every value, guid and date is the same, before the migration and after it', async () => {
    const old = await startReleased();
    await fill(old);
    const before = [await stored(old), await served(old)];
    expect(await listedTitles(old)).toHaveLength(6);
    await old.stop();

    const app = await startHeld();
    expect([await stored(app), await served(app), await migrated(app)]).toEqual([...before, 0]);
    expect(await importContent(app, toCsv(SHEET), { dryRun: true })).toMatchObject({ created: 0 });
    await letMigrate(app);
    await settledBuilds(app);
    expect(await migrated(app)).toBeGreaterThan(0);
    expect([await stored(app), await served(app)]).toEqual(before);

    expect(await callService(app, 'sources', 'sync')).toMatchObject({
      created: 0,
      updated: 0,
      removed: 0,
    });
    const changed = SHEET.map((row) => ({ ...row, title: `${row.title}!` }));
    expect(await importContent(app, toCsv(changed), { publish: true })).toMatchObject({
      created: 0,
    });
    expect(await listedTitles(app)).toEqual(
      [EVERY_FIELD.title, 'By an editor', 'clip', 'français', 'pending', 'plain!'].sort()
    );
    expect(await errorsOf(app)).toEqual([]);
  });

  test("a check's findings are kept, and stay with their video", async () => {
    const site = await startMock();
    const urls = {
      loc: `${site.url}/a`,
      thumbnailLoc: `${site.url}/b`,
      contentLoc: `${site.url}/c`,
    };
    const old = await startReleased({ outbound: SETTINGS.outbound });
    const { documentId } = await publish(old, video('gone', urls));
    await old.admin('POST', '/video-sitemap/jobs/check', {});
    const job = async () => (await old.admin('GET', '/video-sitemap/jobs/check')).body.data;
    await eventually(async () => (await job()).state === 'done');
    await Promise.all([old.stop(), site.close()]);

    const app = await startToday();
    await settledBuilds(app);
    const videos = [{ documentId, locale: 'en' }];
    const [{ findings }] = (await app.admin('POST', '/video-sitemap/listings', { videos })).body
      .data;
    expect(findings.map(({ field, url, code }) => [field, url, code])).toEqual(
      Object.entries(urls).map((link) => [...link, 'missing'])
    );
  });

  test('rows derived under other settings are listed at once, through a crash, beside a second instance', async () => {
    const vary = (n) => ({ loc: `/watch/${n}`, category: 'Baking' });
    for (const [at, siteUrl] of [undefined, 'https://staging.example.com', SITE].entries()) {
      const old = await startReleased({ ...SETTINGS, siteUrl });
      await seed(old, 1500, { from: at * 1500, vary });
      await old.kill();
    }
    const all = Array(3).fill(seededTitles(4500));
    const everyFeed = (app) =>
      Promise.all(['', 'site', 'baking'].map((name) => listedTitles(app, name)));

    const first = await startHeld();
    expect(await everyFeed(first)).toEqual(all);
    await letMigrate(first);
    await eventually(() => migrated(first));
    await first.kill();

    const [second, third] = [await startHeld(), await startHeld()];
    expect(await migrated(second)).toBeLessThan(9000);
    expect(await everyFeed(second)).toEqual(all);
    await Promise.all([second, third].map(letMigrate));
    await act(third, 'publish', { documentId: 'doc4499' });
    await Promise.all([second, third].map(settledBuilds));
    expect([await migrated(second), await everyFeed(third)]).toEqual([9000, all]);
    expect([await errorsOf(second), await errorsOf(third)]).toEqual([[], []]);
  });

  test('a row that an instance of the release updates in place is migrated again', async () => {
    const old = await startReleased({ ...SETTINGS, siteUrl: 'https://old.example' });
    await publish(old, video('a', { loc: '/a' }));
    const app = await startToday();
    await settledBuilds(app);
    await old.run(({ rows }) => rows.updateMany({ data: { title: 'b' } }));
    expect(await listedTitles(app)).toEqual(['b']);
    await settledBuilds(app);
    expect(await listedTitles(app, 'site')).toEqual(['b']);
  });

  test("a partner's next link, and a crawler's index, from before the upgrade still lead to every video", async () => {
    const old = await startReleased();
    await seed(old, 1100);
    const [[first], files] = [await crawlMrss(old), await crawlSitemap(old)];
    await old.stop();
    const app = await startToday();
    const rest = await feeds.mrssTitles(app, feeds.nextOf(first));
    expect([...first.values('media:title'), ...rest].sort()).toEqual(seededTitles(1100));
    for (const { path, text } of files) expect((await fetchXml(app, path)).text).toBe(text);
  });

  test('a role that could import still can', async () => {
    const old = await startReleased();
    const editor = await old.createAdmin([
      { action: 'plugin::video-sitemap.import' },
      ...['read', 'create', 'update'].map((action) => ({
        action: `plugin::content-manager.explorer.${action}`,
        subject: UID,
        properties: { fields: released, locales: ['en'] },
      })),
    ]);
    await old.stop();
    const app = await startToday();
    const mock = await startMock({ '*': { body: toCsv([video('a')]) } });
    const call = (method, json) =>
      app.get('/video-sitemap/jobs/import', { method, json, token: editor.token });
    await call('POST', { url: mock.url });
    await settledBuilds(app).finally(mock.close);
    expect((await call('GET')).body.data).toMatchObject({ state: 'done', result: { created: 1 } });
  });

  test.each([
    ['expirationDateExact', OWN_FIELDS.article, (story) => story.documentId, { title: 'Story' }],
    ['keyMoments', { type: 'json', pluginOptions: LOCALISED }, () => ['mine'], ['mine']],
    ['stored_format', { type: 'string', pluginOptions: LOCALISED }, () => 'Betacam', 'Betacam'],
  ])(
    "an app's own %s, a name that we now need, stops the boot and loses nothing",
    async (name, attribute, valueOf, kept) => {
      project.write(VIDEO_SCHEMA, { attributes: { [name]: attribute } });
      const old = await startReleased();
      const story = await actOn(old, articles.uid, 'create', { data: { title: 'Story' } });
      await act(old, 'create', { data: { [name]: valueOf(story) } });
      await old.stop();
      await expect(startToday()).rejects.toThrow(
        new RegExp(`field "${name}".*Go back to the version`)
      );
      expect(await act(await startReleased(), 'findFirst', { populate: '*' })).toMatchObject({
        [name]: kept,
      });
    }
  );
});
