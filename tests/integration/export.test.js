const fs = require('node:fs');
const path = require('node:path');

const { parse } = require('csv-parse/sync');
const { stringify } = require('csv-stringify/sync');
const fc = require('fast-check');

const { listedTitles } = require('../support/feeds');
const { drafts, importContent } = require('../support/import');
const { manager, own } = require('../support/roles');
const { empty, useStrapi } = require('../support/strapi');
const { EVERY_FIELD, act, addLocale, publish, seed, video } = require('../support/videos');

const app = useStrapi();
beforeAll(() => addLocale(app, 'fr'));

async function exported(options) {
  const file = path.join(app.project.directory, 'export.csv');
  await app.run(
    ({ strapi }, [file, options]) =>
      strapi.plugin('video-sitemap').service('export').exportFile(file, options),
    [file, options]
  );
  return fs.readFileSync(file, 'utf8');
}

const rowsOf = (csv) => parse(csv, { bom: true, columns: true });
const allRows = () => app.run(({ rows }) => rows.findMany({ orderBy: 'id' }));
const importRows = (rows) =>
  importContent(app, stringify(rows, { header: true }), { publish: true });
const fieldsOf = async () =>
  (await drafts(app, { locale: '*', sort: ['documentId', 'locale'] })).map((draft) =>
    ['documentId', 'locale', ...Object.keys(EVERY_FIELD)].map((name) => draft[name])
  );

test('importing an export changes nothing here, and gives the same videos on another site', async () => {
  const { documentId } = await publish(app, EVERY_FIELD);
  await act(app, 'update', {
    documentId,
    locale: 'fr',
    data: video('french'),
    status: 'published',
  });
  await act(app, 'create', { data: video('draft') });
  await act(app, 'create', { data: { title: 'Unfinished', rating: 9 } });
  await act(app, 'create', { data: { title: 'Unfinished' } });
  const [csv, rows, fields] = [await exported(), await allRows(), await fieldsOf()];
  expect(csv.startsWith('\ufeff"id","locale","state"')).toBe(true);
  expect(
    rowsOf(csv)
      .map(({ state }) => state)
      .sort()
  ).toEqual(['draft', 'draft', 'draft', 'listed', 'listed']);
  expect(rowsOf(await exported({ locale: 'fr' }))).toMatchObject([{ Title: 'french' }]);

  expect(await importContent(app, csv, { publish: true })).toMatchObject({
    unchanged: 5,
    published: 0,
  });
  expect(await allRows()).toEqual(rows);
  await empty(app);
  await importContent(app, csv, { publish: true });
  expect([await fieldsOf(), await listedTitles(app)]).toEqual([
    fields,
    [EVERY_FIELD.title, 'french'],
  ]);
});

test('no text becomes a formula or a number, and all of it comes back', async () => {
  const piece = fc.constantFrom(...`=+-@'",;\n\t é1/.`, '007', 'SUM(A1)', '<b>', '&amp;', 'TRUE');
  const texts = fc
    .sample(fc.array(piece, { minLength: 1, maxLength: 5 }), { seed: 3, numRuns: 150 })
    .map((pieces) => pieces.join('').trim())
    .filter(Boolean);
  for (const text of texts) {
    await act(app, 'create', { data: { title: text, description: text, tags: [text, 'b'] } });
  }
  const [csv, fields] = [await exported(), await fieldsOf()];
  expect(
    rowsOf(csv)
      .flatMap(Object.values)
      .filter((cell) => /^\s*(?:[=+\-@]|007$|TRUE$)/.test(cell))
  ).toEqual([]);
  expect(await importContent(app, csv)).toMatchObject({ unchanged: texts.length });
  await empty(app);
  await importContent(app, csv);
  expect(await fieldsOf()).toEqual(fields);
});

test('an edited row changes any field, unless the video has been saved since', async () => {
  await publish(app, video('a', { category: 'Old' }));
  const { documentId } = await publish(app, video('b'));
  const rows = rowsOf(await exported()).map((row) => ({
    ...row,
    Title: `${row.Title}!`,
    'Page URL': `${row['Page URL']}/new`,
    Category: '',
  }));
  await act(app, 'update', { documentId, data: { title: 'saved since' }, status: 'published' });
  expect(await importRows(rows)).toMatchObject({
    created: 0,
    updated: 1,
    problems: [{ title: 'b!', message: expect.stringContaining('since the export') }],
  });
  expect(await listedTitles(app)).toEqual(['a!', 'saved since']);
  expect((await drafts(app))[0]).toMatchObject({ loc: `${video('a').loc}/new`, category: null });
});

test("an edited row does not publish an editor's pending changes", async () => {
  const { documentId } = await publish(app, video('a'));
  await act(app, 'update', { documentId, data: { title: 'pending' } });
  await importRows(rowsOf(await exported()).map((row) => ({ ...row, Category: 'New' })));
  expect([await listedTitles(app), await drafts(app)]).toMatchObject([
    ['a'],
    [{ title: 'pending', category: 'New' }],
  ]);
});

test('an old export brings back neither discarded changes nor a deleted video, and publishes none elsewhere', async () => {
  const [edited, deleted] = [await publish(app, video('a')), await publish(app, video('b'))];
  await act(app, 'update', { documentId: edited.documentId, data: { title: 'pending' } });
  const csv = await exported();
  const run = () => importContent(app, csv, { name: 'export', publish: true });
  await run();
  await act(app, 'discardDraft', { documentId: edited.documentId });
  await act(app, 'delete', { documentId: deleted.documentId });
  expect([await run(), await listedTitles(app)]).toMatchObject([{ updated: 0, skipped: 1 }, ['a']]);
  await empty(app);
  await run();
  expect(await listedTitles(app)).toEqual(['b']);
});

test("the download has every video once, within the role's rights", async () => {
  await seed(app, 700);
  await publish(app, video('french'), { locale: 'fr' });
  async function download(limits) {
    const user = await app.createAdmin([...own('read'), ...manager(['read'], limits)]);
    return rowsOf((await user('GET', '/video-sitemap/export')).text);
  }
  const all = await download();
  expect([all.length, new Set(all.map(({ Title }) => Title)).size]).toEqual([701, 701]);
  expect((await download({ locales: ['fr'], fields: ['title'] })).map(Object.keys)).toEqual([
    ['id', 'locale', 'state', 'Title', 'updatedAt'],
  ]);
  expect(await download({ conditions: ['admin::is-creator'] })).toEqual([]);
});
