const { eventually, fetchXml, listedTitles } = require('../support/feeds');
const { importContent, toCsv } = require('../support/import');
const { MANAGER, UID, VIDEO_SCHEMA, useStrapi } = require('../support/strapi');
const { act, actOn, addLocale, publish, video } = require('../support/videos');

/* What one editor has saved stays saved, and unpublished, whatever another does. */

const LOCALISED = { i18n: { localized: true } };
const SHOW = 'api::show.show';

const app = useStrapi({
  files: {
    [VIDEO_SCHEMA]: {
      attributes: {
        season: { type: 'integer', pluginOptions: { i18n: { localized: false } } },
        credit: { type: 'string', required: true, pluginOptions: LOCALISED },
        part: { type: 'component', component: 'shared.part', pluginOptions: LOCALISED },
        notes: { type: 'json', pluginOptions: LOCALISED },
        show: { type: 'relation', relation: 'manyToOne', target: SHOW, inversedBy: 'videos' },
      },
    },
    'src/components/shared/part.json': {
      collectionName: 'components_shared_parts',
      info: { displayName: 'Part' },
      attributes: {
        name: { type: 'string' },
        show: { type: 'relation', relation: 'oneToOne', target: SHOW },
      },
    },
    'src/api/show/content-types/show/schema.json': {
      kind: 'collectionType',
      collectionName: 'shows',
      info: { singularName: 'show', pluralName: 'shows', displayName: 'Show' },
      options: { draftAndPublish: true },
      attributes: {
        name: { type: 'string' },
        videos: { type: 'relation', relation: 'oneToMany', target: UID, mappedBy: 'show' },
      },
    },
  },
});
beforeAll(() => addLocale(app, 'fr'));

const credited = (name, more) => video(name, { credit: 'Us', ...more });
const CANADA = { relationship: 'allow', countries: ['CA'] };
const setCountries = ({ documentId }) =>
  app.admin('POST', '/video-sitemap/restrict', {
    videos: [{ documentId, locale: 'en' }],
    field: 'restriction',
    value: CANADA,
    applyToLive: true,
  });
const liveOf = ({ documentId }) =>
  act(app, 'findOne', { documentId, status: 'published', populate: 'show' });
const openForm = async ({ documentId }, locale = 'en') =>
  (await app.admin('GET', `${MANAGER}/${documentId}?locale=${locale}`)).body.data;
const countriesListed = async () =>
  (await fetchXml(app, '/video-sitemap.xml')).values('video:restriction');

/** A pending title, under dates that say nothing is pending: i18n has written both rows since. */
async function hidePendingTitle() {
  const { documentId } = await publish(app, credited('live', { season: 1 }));
  await act(app, 'update', { documentId, data: { title: 'secret' } });
  const french = { documentId, locale: 'fr', status: 'published' };
  await act(app, 'update', { ...french, data: credited('french', { season: 2 }) });
  await app.run(
    ({ rows }, documentId) =>
      rows.update({
        where: { documentId, locale: 'en', publishedAt: { $notNull: true } },
        data: { season: 2 },
      }),
    documentId
  );
  return { documentId };
}

describe('Set countries on the live version', () => {
  test('publishes no pending title, whatever the dates say', async () => {
    await setCountries(await hidePendingTitle());
    expect([await listedTitles(app), await countriesListed()]).toEqual([
      ['french', 'live'],
      ['CA'],
    ]);
  });

  test('publishes no relation that was saved from the other side', async () => {
    const entry = await publish(app, credited('a'));
    const show = await actOn(app, SHOW, 'create', { data: { name: 'S' }, status: 'published' });
    const data = { videos: [entry.documentId] };
    await actOn(app, SHOW, 'update', { documentId: show.documentId, data });
    await setCountries(entry);
    expect(await liveOf(entry)).toMatchObject({ restriction: CANADA, show: null });
  });

  test("changes that one field, though a required field of the app's is empty", async () => {
    const entry = await publish(app, credited('a'));
    await app.run(({ rows }) => rows.updateMany({ data: { credit: null } }));
    const before = await liveOf(entry);
    expect((await setCountries(entry)).body.data).toEqual({ drafts: 1, live: 1, skipped: 0 });
    const after = await liveOf(entry);
    const changed = Object.keys(after).filter((name) => `${after[name]}` !== `${before[name]}`);
    expect(changed.sort()).toEqual(
      [
        'restriction',
        'stamp',
        'updatedAt',
        'sitemapBytes',
        'itemHashes',
        'modifiedOrder',
        'downloadOrder',
      ].sort()
    );
  });

  test('leaves "Published" and "Modified" as they were, and tells webhooks', async () => {
    const entries = [await publish(app, credited('a')), await publish(app, credited('b'))];
    await act(app, 'update', { documentId: entries[1].documentId, data: { credit: 'Them' } });
    await app.run((scope) => {
      scope.announced = [];
      scope.strapi.eventHub.on('entry.publish', async ({ entry }) => scope.announced.push(entry));
    });
    for (const entry of entries) await setCountries(entry);
    expect([(await openForm(entries[0])).status, (await openForm(entries[1])).status]).toEqual([
      'published',
      'modified',
    ]);
    const announced = await eventually(() =>
      app.run(({ announced }) => announced.length === 2 && announced)
    );
    expect(announced).toMatchObject([
      { title: 'a', restriction: CANADA },
      { title: 'b', restriction: CANADA, credit: 'Us' },
    ]);
    expect(announced[0]).not.toHaveProperty('stamp');
  });
});

test('an import publishes no pending title, whatever the dates say', async () => {
  await hidePendingTitle();
  await importContent(app, toCsv([video('live', { duration: 9 })]), { publish: true });
  expect(await listedTitles(app)).toEqual(['french', 'live']);
});

describe('a form that was open while someone else saved', () => {
  /** As the form does, it sends only what the admin panel takes for an attribute. */
  async function send(form, changes, action = '') {
    const { contentTypes } = (await app.admin('GET', '/content-manager/init')).body.data;
    const { attributes } = contentTypes.find(({ uid }) => uid === UID);
    const noChange = { connect: [], disconnect: [] };
    const values = Object.fromEntries(Object.entries(form).filter(([name]) => name in attributes));
    return app.admin(action ? 'POST' : 'PUT', `${MANAGER}/${form.documentId}${action}`, {
      ...values,
      locale: form.locale,
      show: noChange,
      part: form.part && { ...form.part, show: noChange },
      ...changes,
    });
  }

  test("gives the app's middlewares every value, and keeps a component that another has changed", async () => {
    const entry = await publish(app, credited('a', { part: { name: 'old' } }));
    const form = await openForm(entry);
    await act(app, 'update', {
      documentId: entry.documentId,
      data: { title: 'theirs', part: { name: 'new' } },
    });
    await app.run((scope) => {
      scope.stop = scope.strapi.documents.use(({ action, params }, next) => {
        if (action === 'update') params.data.category = params.data.title.toUpperCase();
        return next();
      });
    });
    await send(form, { duration: 5 }).finally(() => app.run(({ stop }) => void stop()));
    expect(await openForm(entry)).toMatchObject({
      category: 'THEIRS',
      duration: 5,
      part: { name: 'new' },
    });
  });

  test.each(['', '/actions/publish'])(
    'keeps what its editor did not touch (%s)',
    async (action) => {
      const entry = await publish(app, credited('a', { duration: 5, notes: { count: 1 } }));
      const form = await openForm(entry);
      await setCountries(entry);
      const theirs = { credit: 'Them', category: 'Theirs', uploader: 'Theirs' };
      await act(app, 'update', { documentId: entry.documentId, data: theirs });

      const mine = { title: 'mine', duration: null, uploader: 'Mine', notes: { count: 2 } };
      expect((await send(form, mine, action)).status).toBe(200);
      expect(await openForm(entry)).toMatchObject({ ...theirs, ...mine, restriction: CANADA });
      expect(await countriesListed()).toEqual(['CA']);
    }
  );

  test('lifts a rule that its editor saw and removed', async () => {
    const form = await openForm(await publish(app, credited('a', { restriction: CANADA })));
    await send(form, { restriction: null }, '/actions/publish');
    expect(await countriesListed()).toEqual([]);
  });

  test("takes every value that was filled in from another locale's form", async () => {
    const entry = await publish(app, credited('a'));
    await act(app, 'update', { documentId: entry.documentId, locale: 'fr', data: { title: 'fr' } });
    await send(await openForm(entry), { locale: 'fr' });
    expect(await openForm(entry, 'fr')).toMatchObject(credited('a'));
  });
});
