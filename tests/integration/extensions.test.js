const articles = require('../support/article-videos');
const { inMs, stopClock } = require('../support/clock');
const { errorsOf, eventually, listedTitles } = require('../support/feeds');
const { drafts, importContent, toCsv } = require('../support/import');
const { STAGE, appWith } = require('../support/stand-ins');
const { MANAGER, UID, useStrapi } = require('../support/strapi');
const { act, actOn, publish, video } = require('../support/videos');

/* Apps with lifecycles, middlewares and plugins of their own. */

describe("a database lifecycle of the app's that fills in values", () => {
  const app = useStrapi({
    settings: { feeds: { tagged: { tag: 'added' } } },
    files: {
      'src/index.js': `const fill = (data) => {
        if (data.publishedAt === null) return;
        data.expirationDate = globalThis.expiry;
        data.tags?.push('added');
      };
      module.exports = { bootstrap({ strapi }) {
        strapi.db.lifecycles.subscribe({
          models: ['${UID}'],
          beforeCreate: ({ params }) => fill(params.data),
          beforeCreateMany({ params }) {
            params.data = params.data.map((data) => ({ ...data }));
            params.data.forEach(fill);
          },
        });
      } };`,
    },
  });

  test('is followed, on every way of creating', async () => {
    const expiry = inMs(600_000);
    await app.run((_, expiry) => void (globalThis.expiry = expiry), expiry);
    await publish(app, video('a', { tags: ['x'] }));
    await importContent(app, toCsv([video('b', { tags: 'x' })]), { publish: true });
    await app.run(({ rows }, data) => rows.create({ data, select: ['title'] }), video('c'));
    expect(await listedTitles(app, 'tagged')).toEqual(['a', 'b']);

    await stopClock(app, Date.parse(expiry));
    expect(await listedTitles(app)).toEqual([]);
    expect((await app.get('/api/video-sitemap/json-ld?page=/watch/a')).body).toEqual([]);
  });
});

describe('a middleware that starts database work and does not await it', () => {
  const app = useStrapi({ files: appWith('unawaitedWork'), settings: { sources: [articles] } });

  test('breaks no write, and its own work and events all arrive once', async () => {
    const { documentId } = await publish(app, video('a'));
    const one = `${MANAGER}/${documentId}`;
    const story = await actOn(app, articles.uid, 'create', { data: { title: 'A', slug: 'a' } });
    const statuses = [];
    for (const call of [
      ['PUT', one, { title: 'b' }],
      ['POST', `${one}/actions/publish`, { title: 'c' }],
      ['POST', `${one}/actions/publish`, { rating: 9 }],
      ['POST', `${one}/actions/unpublish`, {}],
      ['POST', `${MANAGER}/actions/bulkPublish`, { documentIds: [documentId] }],
      [
        'PUT',
        `/content-manager/collection-types/${articles.uid}/${story.documentId}`,
        { slug: 'b' },
      ],
      ['DELETE', one],
    ]) {
      await eventually(() => app.run(() => globalThis.work.ended === globalThis.work.started));
      statuses.push((await app.admin(...call)).status);
    }
    expect(statuses).toEqual([200, 200, 400, 200, 200, 200, 200]);

    const { started, announced } = await eventually(() =>
      app.run(
        () => globalThis.work.announced.length >= 2 * globalThis.work.started && globalThis.work
      )
    );
    expect([announced.length, new Set(announced).size]).toEqual([2 * started, 2 * started]);
    expect(await errorsOf(app)).toEqual([]);
  });
});

describe('with a workflow that requires a stage', () => {
  const app = useStrapi({ files: appWith('workflows') });
  const importing = (videos, more) =>
    importContent(app, toCsv(videos), { name: 'sheet', publish: true, ...more });
  const stages = async () =>
    (await drafts(app, { populate: 'strapi_stage' })).map((draft) => draft.strapi_stage?.name);
  async function moveTo(name) {
    const [{ id }] = await drafts(app);
    const stage = await actOn(app, STAGE, 'findFirst', { filters: { name } });
    // As the workflow's own route does, which leaves the video's dates alone.
    await app.run(
      async ({ rows }, [id, stage]) => {
        const { updatedAt } = await rows.findOne({ where: { id } });
        await rows.update({ where: { id }, data: { strapi_stage: stage } });
        await rows.updateMany({ where: { id }, data: { updatedAt } });
      },
      [id, stage.id]
    );
  }

  test('an import gives new videos the first stage, and publishes only from the required one', async () => {
    const videos = [video('a'), video('b')];
    const preview = await importing(videos, { dryRun: true });
    expect(await importing(videos)).toMatchObject(preview);
    expect(preview).toMatchObject({ created: 2, published: 0 });
    expect(preview.problems[0].message).toContain('“Approved”');
    expect([await stages(), await listedTitles(app)]).toEqual([['To do', 'To do'], []]);

    await moveTo('Approved');
    expect(await importing(videos)).toMatchObject({ unchanged: 2, published: 1 });
    await moveTo('To do');
    expect(await importing([video('a', { title: 'A' })])).toMatchObject({
      updated: 1,
      published: 0,
    });
    expect(await listedTitles(app)).toEqual(['a']);
    await moveTo('Approved');
    await importing([video('a', { title: 'A' })]);
    expect(await listedTitles(app)).toEqual(['A']);
  });

  test('the validator that a release asks knows the rules', async () => {
    const isReady = async (data) =>
      app.run(
        ({ strapi }, [uid, entry]) =>
          strapi.entityValidator
            .validateEntityCreation(strapi.getModel(uid), entry, { isDraft: false }, entry)
            .then(Boolean, () => false),
        [UID, await act(app, 'create', { data })]
      );
    expect(await isReady(video('a'))).toBe(true);
    expect(await isReady(video('b', { rating: 9 }))).toBe(false);
    expect(await isReady(video('c', { contentLoc: null }))).toBe(false);
  });
});
