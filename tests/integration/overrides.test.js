const { POST, TYPE_FILES, clearTypes } = require('../support/content-types');
const { fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { drafts } = require('../support/import');
const { removeUpload, upload } = require('../support/library');
const { manager } = require('../support/roles');
const { MANAGER, useStrapi } = require('../support/strapi');
const { actOn, addLocale, callService, video } = require('../support/videos');

/* What editors may do to a source's video. */

const app = useStrapi({
  files: TYPE_FILES,
  settings: { siteUrl: 'https://www.example.com', sources: [{ uid: POST, page: '/:slug' }] },
});
const ONLY_CA = { relationship: 'allow', countries: ['CA'] };

let entry, documentId;
const toEntry = (action, data) =>
  actOn(app, POST, action, { documentId: entry.documentId, data, status: data && 'published' });
const toVideo = (action, data = {}) =>
  app.admin('POST', `${MANAGER}/${documentId}/actions/${action}`, data);
const saveDraft = (data) => app.admin('PUT', `${MANAGER}/${documentId}`, data);
const reset = (field, user = app.admin) =>
  user('POST', '/video-sitemap/reset', { documentId, locale: 'en', field });
const inSitemap = async (tag) => (await fetchXml(app, '/video-sitemap.xml')).values(`video:${tag}`);
const opened = async () => (await app.admin('GET', `${MANAGER}/${documentId}`)).body.data;

beforeAll(() => addLocale(app, 'fr'));
beforeEach(async () => {
  const data = {
    title: 'Entry',
    slug: 'a',
    summary: 'First.',
    link: 'https://youtu.be/aaaaaaaaaaa',
  };
  entry = await actOn(app, POST, 'create', { data, status: 'published' });
  [{ documentId }] = await drafts(app);
});
afterEach(() => clearTypes(app));

test('an override outlives syncs while the rest follows the entry, until it is reset', async () => {
  expect((await toVideo('publish', { ...(await opened()), title: 'Mine' })).status).toBe(200);
  await toEntry('update', { title: 'Renamed', summary: 'Second.' });
  expect(await callService(app, 'sources', 'sync')).toMatchObject({ updated: 0 });
  expect([
    await listedTitles(app),
    await inSitemap('description'),
    (await opened()).status,
  ]).toEqual([['Mine'], ['Second.'], 'published']);
  const preview = await app.admin('POST', '/video-sitemap/preview', {
    documentId,
    locale: 'en',
    values: {},
  });
  expect(preview.body.data.overridden).toEqual(['title']);

  expect((await reset('title', await app.createAdmin(manager(['read', 'update'])))).status).toBe(
    403
  );
  await reset('title');
  expect([await listedTitles(app), (await opened()).title]).toEqual([['Renamed'], 'Renamed']);
});

test('a saved override is not published by a sync, nor by the return of its entry', async () => {
  await toVideo('publish', { restriction: ONLY_CA });
  await saveDraft({ title: 'Pending' });
  await toEntry('update', { summary: 'Second.' });
  expect([await listedTitles(app), (await opened()).status]).toEqual([['Entry'], 'modified']);
  await toEntry('unpublish');
  expect((await toVideo('publish')).body.error.message).toContain('does not publish it now');
  await toEntry('publish');
  expect([await listedTitles(app), await inSitemap('restriction')]).toEqual([['Entry'], ['CA']]);
  expect(await opened()).toMatchObject({ title: 'Pending', status: 'modified' });
  await toEntry('delete');
  expect(await drafts(app)).toEqual([]);
});

test('Set countries overrides too', async () => {
  const change = {
    videos: [{ documentId, locale: 'en' }],
    field: 'restriction',
    value: ONLY_CA,
    applyToLive: true,
  };
  await app.admin('POST', '/video-sitemap/restrict', change);
  await toEntry('update', { summary: 'Second.' });
  expect(await inSitemap('restriction')).toEqual(['CA']);
});

test('an override mends a video that its entry leaves broken', async () => {
  await toEntry('update', { link: 'https://cdn.example.com/a.mp4' });
  [{ documentId }] = await drafts(app);
  expect(await listedTitles(app)).toEqual([]);
  await toVideo('publish', { thumbnailLoc: video('a').thumbnailLoc });
  expect([await callService(app, 'sources', 'sync'), await listedTitles(app)]).toMatchObject([
    { problems: 0 },
    ['Entry'],
  ]);
});

test("the source's thumbnail returns when an editor's is deleted from the library", async () => {
  const [own] = await inSitemap('thumbnail_loc');
  const poster = await upload(app, 'poster.png', [120, 80]);
  await toVideo('publish', { thumbnailLoc: `https://cms.example.com${poster.url}` });
  await removeUpload(app, poster);
  await settledBuilds(app);
  expect(await inSitemap('thumbnail_loc')).toEqual([own]);
});

test('its page, its media and whether it is published stay with the entry', async () => {
  const answers = [
    await saveDraft({ loc: '/other' }),
    await app.rest('PUT', `/${documentId}`, { contentLoc: video('a').contentLoc }),
    await toVideo('unpublish'),
    await app.admin('DELETE', `${MANAGER}/${documentId}`),
    await app.rest('PUT', `/${documentId}?locale=fr`, video('french')),
  ];
  expect(answers.map(({ body }) => body.error?.message)).toEqual(
    Array(5).fill(expect.stringContaining('follows another entry'))
  );
  expect(await listedTitles(app)).toEqual(['Entry']);
});
