const { startClock, stopClock } = require('../support/clock');
const { describeOnServer } = require('../support/database');
const { fetchXml, listedTitles, mrssTitles, valuesIn, crawlSitemap } = require('../support/feeds');
const { importContent, toCsv } = require('../support/import');
const { MANAGER, useProject, useStrapi } = require('../support/strapi');
const { act, callService, publish, seed, video } = require('../support/videos');

const datesIn = async (app, tag) => valuesIn(await crawlSitemap(app), `video:${tag}_date`).sort();

describe('in a zone with summer time', () => {
  const project = useProject();
  const inZone = (TZ) => project.start({ env: { TZ } });
  // Both are 02:30 on Berlin's clocks.
  const [FIRST, SECOND] = ['2087-10-26T00:30:00Z', '2087-10-26T01:30:00Z'];

  test('each of the two 02:30s is served and acted on, through every write', async () => {
    const app = await inZone('Europe/Berlin');
    await publish(app, video('first', { expirationDate: FIRST }));
    const { documentId } = await act(app, 'create', { data: video('second') });
    await app.admin('PUT', `${MANAGER}/${documentId}`, { expirationDate: SECOND });
    await act(app, 'publish', { documentId });
    await act(app, 'discardDraft', { documentId });
    const { data } = (await app.rest('GET', `/${documentId}?fields=expirationDate`)).body;
    expect(Date.parse(data.expirationDate)).toBe(Date.parse(SECOND));
    await app.rest('PUT', `/${documentId}`, { duration: 5 });
    const file = toCsv([video('third', { publicationDate: SECOND })]);
    await importContent(app, file, { publish: true });
    expect(await importContent(app, file, { publish: true })).toMatchObject({ unchanged: 1 });
    await callService(app, 'feeds', 'regenerate');

    expect(await datesIn(app, 'expiration')).toEqual([FIRST, SECOND]);
    await stopClock(app, Date.parse(SECOND) - 1);
    expect(await listedTitles(app)).toEqual(['second']);
    await stopClock(app, Date.parse(SECOND));
    expect([await listedTitles(app), await datesIn(app, 'publication')]).toEqual([
      ['third'],
      [SECOND],
    ]);
  });

  test('the last second of 9999 is imported and served', async () => {
    const app = await inZone('Europe/Berlin');
    const expirationDate = '9999-12-31T23:59:59Z';
    await importContent(app, toCsv([video('a', { expirationDate })]), { publish: true });
    const { documentId } = await publish(app, video('b', { expirationDate }));
    await act(app, 'publish', { documentId });
    expect(await datesIn(app, 'expiration')).toEqual([expirationDate, expirationDate]);
  });

  test('an instance in another zone serves the same instants, and a date set by SQL wins', async () => {
    const berlin = await inZone('Europe/Berlin');
    const { documentId } = await publish(berlin, video('a', { expirationDate: SECOND }));
    const other = await inZone('America/Los_Angeles');
    await act(other, 'publish', { documentId });
    for (const app of [berlin, other]) expect(await datesIn(app, 'expiration')).toEqual([SECOND]);

    await other.run(({ strapi }) =>
      strapi.db.connection('video_sitemap_videos').update({ expiration_date: new Date(4e12) })
    );
    await callService(other, 'feeds', 'regenerate');
    expect((await datesIn(other, 'expiration')).map(Date.parse)).toEqual([4e12]);
  });
});

describeOnServer('under a collation that sorts "aa" after "z"', () => {
  const project = useProject({ sorting: 'danish' });

  test('mRSS is in date order', async () => {
    const app = await project.start();
    await seed(app, 1500);
    expect(await mrssTitles(app)).toEqual(Array.from({ length: 1500 }, (_, n) => `v${1499 - n}`));
  });
});

describe("an index's lastmod", () => {
  const app = useStrapi({ keep: true, settings: { feeds: { even: { tag: 'even' } } } });
  beforeAll(() => seed(app, 2400, { vary: (n) => ({ tags: n % 2 ? [] : ['even'] }) }));

  async function lastmods(name = '') {
    const { values } = await fetchXml(app, `/video${name}-sitemap.xml`);
    return values('lastmod').map(Date.parse);
  }

  /** The lastmod of the one file that `change` moves. */
  async function movedBy(change, name) {
    const before = await lastmods(name);
    await change();
    const after = await lastmods(name);
    expect(after.filter((time, at) => time < before[at])).toEqual([]);
    const moved = after.filter((time, at) => time > before[at]);
    expect(moved.length).toBeLessThan(2);
    return moved[0];
  }

  test.each([
    ['an unpublish', (documentId) => act(app, 'unpublish', { documentId })],
    ['a delete', (documentId) => act(app, 'delete', { documentId })],
    [
      'an update in place',
      (documentId) =>
        app.run(({ rows }, where) => rows.updateMany({ where, data: { duration: 9 } }), {
          documentId,
        }),
    ],
    [
      'a row that says it was published long ago',
      () =>
        app.run(
          ({ rows }, data) => rows.createMany({ data }),
          [video('old', { publishedAt: '2001-01-01T00:00:00Z' })]
        ),
    ],
  ])('moves to the time of %s', async (name, change) => {
    const { documentId } = await publish(app, video(name.length));
    const start = Date.now();
    const lastmod = await movedBy(() => change(documentId));
    expect([lastmod >= start, lastmod <= Date.now()]).toEqual([true, true]);
  });

  test('stays put for a draft, a video still to come, and a video of another feed', async () => {
    const draft = () => act(app, 'update', { documentId: 'doc1', data: { title: 'pending' } });
    expect(await movedBy(draft)).toBeUndefined();
    async function scheduleAndWithdraw() {
      const later = video('later', { publicationDate: '2090-01-01T00:00:00Z' });
      await act(app, 'unpublish', { documentId: (await publish(app, later)).documentId });
    }
    expect(await movedBy(scheduleAndWithdraw)).toBeUndefined();
    const unpublish = (documentId) => () => act(app, 'unpublish', { documentId });
    expect(await movedBy(unpublish('doc3'), '-even')).toBeUndefined();
    expect(await movedBy(unpublish('doc4'), '-even')).toBeDefined();
  });

  test('is the instant at which a video went live, then expired, also once it is deleted', async () => {
    const [from, until] = [600_000, 1_200_000].map((ms) => Date.now() + ms);
    const { documentId } = await publish(
      app,
      video('brief', { publicationDate: new Date(from), expirationDate: new Date(until) })
    );
    // An index is counted again after 45 seconds, and each jump of the clock passes that.
    expect(await movedBy(() => stopClock(app, from + 1000, 60_000))).toBe(from);
    expect(await movedBy(() => stopClock(app, until + 1000, 60_000))).toBe(until);
    expect(await movedBy(() => act(app, 'delete', { documentId }))).toBeUndefined();
    await startClock(app);
  });
});
