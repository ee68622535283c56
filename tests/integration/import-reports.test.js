const { parse } = require('csv-parse/sync');

const { listedTitles, settledBuilds } = require('../support/feeds');
const { startMock } = require('../support/http');
const { drafts, toCsv } = require('../support/import');
const { manager, own } = require('../support/roles');
const { useStrapi } = require('../support/strapi');
const { act, addLocale, video } = require('../support/videos');

const app = useStrapi({ settings: { outbound: { allowedHosts: ['127.0.0.1'] } } });
let mock;
beforeAll(async () => {
  await addLocale(app, 'fr');
  mock = await startMock();
});
afterAll(() => mock.close());

const read = async (path, user = app.admin) =>
  (await user('GET', `/video-sitemap${path}`)).body.data;
const linesOf = async (run, query = '', user) =>
  (await read(`/imports/lines?run=${run}&${query}`, user)).items;
const importer = (limits, actions = ['read', 'create', 'update']) =>
  app.createAdmin([...own('import'), ...manager(actions, limits)]);

/** Imports as the panel does, and gives the id of the run. */
async function run(videos, options) {
  mock.routes['*'] = { body: toCsv(videos) };
  const url = `${mock.url}/videos.csv?token=secret`;
  await app.admin('POST', '/video-sitemap/jobs/import', { url, publish: true, ...options });
  await settledBuilds(app);
  return (await read('/jobs/import')).result.run;
}

const doTo = async (title, action, more) =>
  act(app, action, {
    documentId: (await drafts(app, { filters: { title } }))[0].documentId,
    ...more,
  });

test('a preview names each video with its old and new values, refusals first', async () => {
  await run(['same', 'changed', 'kept', 'missing'].map((name) => video(name, { category: 'Old' })));
  await doTo('kept', 'update', { data: { category: 'Mine' }, status: 'published' });
  const videos = [
    video('same', { category: 'Old' }),
    ...['changed', 'kept', '=new'].map((name) => video(name, { category: 'New' })),
    video('refused', { rating: 9 }),
  ];
  const preview = await run(videos, { dryRun: true });
  expect(await linesOf(preview)).toMatchObject([
    { title: 'refused', where: 'row 6', problems: [{ field: 'rating', severity: 'refusal' }] },
    { title: '=new', kinds: ['new', 'published'] },
    {
      title: 'changed',
      documentId: expect.any(String),
      changes: [{ field: 'category', from: 'Old', to: 'New' }],
    },
    { title: 'kept', changes: [{ field: 'category', from: 'Mine', to: 'New', isKept: true }] },
    { title: 'missing', kinds: ['missing'] },
  ]);
  expect(await linesOf(preview, 'kind=new')).toMatchObject([
    { title: 'refused' },
    { title: '=new' },
  ]);

  const { text } = await app.admin('GET', `/video-sitemap/imports/report.csv?run=${preview}`);
  const rows = parse(text, { bom: true, columns: true });
  expect(rows.find(({ Title }) => Title === 'changed')).toMatchObject({
    Field: 'Category',
    'Old value': 'Old',
    'New value': 'New',
  });
  expect(text).toContain(`"'=new"`);
  expect(await drafts(app)).toHaveLength(4);
});

test('a report names its run, groups its notes, and keeps its own rows after another run', async () => {
  const first = await run(
    Array.from({ length: 30 }, (_, n) => video(`v${n}`, { description: '' }))
  );
  await run([video('other')]);
  const report = await read(`/imports/report?run=${first}`);
  expect(report).toMatchObject({
    user: 'Editor',
    from: expect.stringContaining('/videos.csv'),
    startedAt: expect.any(Number),
    counts: { created: 30, refused: 0 },
    notes: [{ field: 'description', count: 30 }],
  });
  expect(JSON.stringify([report, await read('/imports')])).not.toContain('secret');
  expect((await linesOf(first, 'offset=25')).map(({ title }) => title)).toEqual([
    'v25',
    'v26',
    'v27',
    'v28',
    'v29',
  ]);
});

test('a deleted video is brought back from the report, once, with its guid', async () => {
  await run([video('a')]);
  const [{ documentId }] = await drafts(app);
  await doTo('a', 'delete');
  const second = await run([video('a')]);
  const [line] = await linesOf(second);
  expect(line).toMatchObject({ title: 'a', canRestore: true });
  const restore = async (user) =>
    (await user('POST', '/video-sitemap/imports/restore', { run: second, line: line.id })).status;
  expect([
    await restore(await importer()),
    await restore(app.admin),
    await restore(app.admin),
  ]).toEqual([403, 200, 400]);
  expect([await listedTitles(app), await drafts(app)]).toMatchObject([['a'], [{ documentId }]]);
  expect((await read(`/imports/report?run=${await run([video('a')])}`)).counts).toMatchObject({
    unchanged: 1,
    skipped: 0,
  });
});

test("an older report's row comes back as a draft", async () => {
  await run([video('a')]);
  await doTo('a', 'delete');
  const ids = [await run([video('a')]), await run([video('a', { publicationDate: '2090-01-01' })])];
  const statuses = [];
  for (const id of ids) {
    const [line] = await linesOf(id);
    statuses.push(
      (await app.admin('POST', '/video-sitemap/imports/restore', { run: id, line: line.id })).status
    );
  }
  expect([statuses, await listedTitles(app), (await drafts(app)).length]).toEqual([
    [200, 400],
    [],
    1,
  ]);
});

test("a report keeps to the reader's locales, fields and conditions", async () => {
  const id = await run([video('english'), video('french', { locale: 'fr' })], { dryRun: true });
  const english = await importer({ locales: ['en'] });
  expect(await linesOf(id, '', english)).toMatchObject([{ title: 'english' }]);
  expect((await read(`/imports/report?run=${id}`, english)).kinds.new).toBe(1);
  expect((await english('GET', `/video-sitemap/imports/report.csv?run=${id}`)).text).not.toContain(
    'french'
  );
  expect((await read('/imports', english)).locales).toMatchObject([
    { code: 'en', mayPublish: false },
  ]);

  const [line] = await linesOf(id, '', await importer({ fields: ['loc'] }));
  expect(line).toMatchObject({ title: null, changes: [{ field: 'loc' }] });
  const author = await importer({ conditions: ['admin::is-creator'] });
  expect([await linesOf(id, '', author), await read(`/imports/report?run=${id}`, author)]).toEqual([
    [],
    null,
  ]);
});

test('a role is told why it may not publish, or import a row of another locale', async () => {
  const english = await importer({ locales: ['en'] });
  mock.routes['*'] = { body: toCsv([video('english'), video('french', { locale: 'fr' })]) };
  const start = (more) => english('POST', '/video-sitemap/jobs/import', { url: mock.url, ...more });
  for (const more of [{ publish: true }, { missing: 'unpublish' }]) {
    expect((await start(more)).body.error.message).toContain('Import them as drafts');
  }
  await start();
  await settledBuilds(app);
  expect(await drafts(app, { locale: '*' })).toMatchObject([{ title: 'english' }]);
});

test('ten reports are kept', async () => {
  const ids = [];
  for (let n = 0; n < 11; n++) ids.unshift(await run([video(n)]));
  expect((await read('/imports')).runs.map(({ id }) => id)).toEqual(ids.slice(0, 10));
  expect(await linesOf(ids[10])).toEqual([]);
});
