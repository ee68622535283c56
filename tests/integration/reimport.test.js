const { fetchXml, listedTitles } = require('../support/feeds');
const { startMock } = require('../support/http');
const { callImport, drafts, importContent, toCsv, toMrss } = require('../support/import');
const { VIDEO_SCHEMA, useStrapi } = require('../support/strapi');
const { act, addLocale, publish, video } = require('../support/videos');

/* A list is run again, after it or its videos have changed. */

const settings = { siteUrl: 'https://www.example.com', outbound: { allowedHosts: ['127.0.0.1'] } };
const TERMS = { name: 'list', publish: true };
const PLAYER = 'https://www.youtube.com/embed/abcDEF_-123';
const ONLY_CA = { relationship: 'allow', countries: ['CA'] };
const named = (count, from = 0) => Array.from({ length: count }, (_, n) => video(`v${from + n}`));

describe('in an ordinary app', () => {
  const app = useStrapi({ settings });
  beforeAll(() => addLocale(app, 'fr'));

  const sheet = (videos, more) => importContent(app, toCsv(videos), { ...TERMS, ...more });
  const feed = (videos, more) => importContent(app, toMrss(videos), { ...TERMS, ...more });
  const live = () => drafts(app, { status: 'published' });
  const doTo = async (action, more) =>
    act(app, action, { documentId: (await drafts(app))[0].documentId, ...more });
  const edit = (data) => doTo('update', { data, status: 'published' });

  describe('which video a row is', () => {
    test.each([
      ['a corrected file', video('a'), video('a', { contentLoc: 'https://cdn.example.com/b.mp4' })],
      [
        'a file added to a player',
        video('a', { contentLoc: '', playerLoc: PLAYER }),
        video('a', { playerLoc: PLAYER }),
      ],
      [
        'a new signature and title',
        video('a', { contentLoc: 'https://cdn.example.com/a.mp4?Expires=1&Signature=x' }),
        video('a', {
          title: 'b',
          contentLoc: 'https://cdn.example.com/a.mp4?Expires=2&Signature=y',
        }),
      ],
      [
        'a player written another way',
        video('a', { contentLoc: '', playerLoc: PLAYER }),
        video('a', { title: 'b', contentLoc: '', playerLoc: `${PLAYER}?rel=0` }),
      ],
      ['an id with only its title left', video('a', { id: 7 }), video('b', { id: 7, title: 'a' })],
    ])("%s is the same video, with its editor's rule", async (_, before, after) => {
      await sheet([before]);
      await edit({ restriction: ONLY_CA });
      expect(await sheet([after])).toMatchObject({ created: 0, updated: 1, missing: 0 });
      expect(await live()).toMatchObject([
        { title: after.title, contentLoc: after.contentLoc || null, restriction: ONLY_CA },
      ]);
    });

    test('a correction does not bring back a video that someone unpublished', async () => {
      await sheet([video('a')]);
      await doTo('unpublish');
      await sheet([video('a', { contentLoc: 'https://cdn.example.com/b.mp4' })]);
      expect([(await drafts(app)).length, await listedTitles(app)]).toEqual([1, []]);
    });

    test('a guid holds through a new rendition and, at one URL, through any change', async () => {
      const mock = await startMock();
      const run = (item) => {
        mock.routes['*'] = { body: toMrss([{ ...item, id: 'g1' }]) };
        return callImport(app, 'importUrl', mock.url, { publish: true });
      };
      await run(video('a'));
      await run(
        video('a', { more: '<media:content url="https://cdn.example.com/4k.mp4" height="2160"/>' })
      );
      expect(await live()).toMatchObject([{ contentLoc: 'https://cdn.example.com/4k.mp4' }]);
      await run(video('b')).finally(mock.close);
      expect(await live()).toMatchObject([{ ...video('b'), height: null }]);
    });

    test('two sheets that both count from 1 stay apart, as do rows that share an id', async () => {
      await sheet([video('a', { id: 1 })]);
      await sheet([video('b', { id: 1 })], { name: 'other' });
      await sheet([video('c', { id: 2 }), video('d', { id: 2 })], { name: 'third' });
      expect(await listedTitles(app)).toEqual(['a', 'b', 'c', 'd']);
    });

    test('a second video with the page and title of the first is a video of its own', async () => {
      await sheet([video('a')]);
      const second = video('a', { contentLoc: 'https://cdn.example.com/part2.mp4' });
      expect(await sheet([second, video('a')])).toMatchObject({ created: 1, unchanged: 1 });
    });

    const MOVED = video('a', { loc: 'https://www.example.com/moved' });

    test.each([
      ['was never published', { publish: false }, {}],
      ['is in a run that takes down what it lacks', {}, { missing: 'unpublish' }],
    ])('a video on a new page has moved if it %s', async (_, first, second) => {
      await sheet([video('a')], first);
      expect(await sheet([MOVED], second)).toMatchObject({
        created: 0,
        updated: 1,
        unpublished: 0,
      });
      expect(await live()).toMatchObject([MOVED]);
    });

    test('otherwise the row stays a draft at every run, and the report names both pages', async () => {
      await sheet([video('a')]);
      for (const created of [1, 0]) {
        const result = await sheet([MOVED]);
        expect(result).toMatchObject({ created, published: 0, refused: 1 });
        expect(result.problems[0].message).toMatch(/watch\/a.*\/moved/);
      }
      expect(await live()).toMatchObject([video('a')]);
    });

    test('a moved video follows its list again once its double is deleted and its page corrected', async () => {
      await sheet([video('a', { id: 'old' })]);
      await sheet([{ ...MOVED, id: 'new' }]);
      await act(app, 'delete', { documentId: (await drafts(app))[1].documentId });
      await edit({ loc: MOVED.loc });
      expect(await sheet([{ ...MOVED, id: 'new', duration: 9 }])).toMatchObject({
        updated: 1,
        skipped: 0,
        missing: 0,
      });
    });

    test("a locale column gives each row's locale", async () => {
      const rows = ['', 'FR', 'xx'].map((locale) => video(`in-${locale}`, { locale }));
      expect(await sheet(rows)).toMatchObject({
        created: 2,
        skipped: 1,
        refused: 1,
        problems: [{ where: 'row 4' }],
      });
      expect(await drafts(app, { locale: '*' })).toMatchObject([
        { locale: 'en' },
        { locale: 'fr' },
      ]);
    });

    test("a platform's page is not listed, until a pattern gives the user's own", async () => {
      const more = `<media:player url="${PLAYER}"/>`;
      const item = video('a', {
        loc: 'https://www.youtube.com/watch?v=abcDEF_-123',
        contentLoc: '',
        more,
      });
      expect(await feed([item])).toMatchObject({
        created: 1,
        refused: 1,
        problems: [{ field: 'loc' }],
      });
      expect(await listedTitles(app)).toEqual([]);
      expect(await feed([item], { page: '/watch/:id' })).toMatchObject({
        created: 0,
        published: 1,
      });
      expect((await fetchXml(app, '/video-sitemap.xml')).values('loc')).toEqual([
        'https://www.example.com/watch/abcDEF_-123',
      ]);
      await expect(feed([item], { page: '/watch' })).rejects.toThrow(':id');
    });
  });

  describe('what a run may write', () => {
    test("an editor's embargo stays when the row gains a past date", async () => {
      await sheet([video('a')]);
      await edit({ publicationDate: '2090-01-01T00:00:00Z' });
      const result = await sheet([video('a', { publicationDate: '2020-01-01' })]);
      expect(result.problems).toMatchObject([{ field: 'publicationDate', severity: 'note' }]);
      expect(await listedTitles(app)).toEqual([]);
    });

    test("the date that publishing gave yields to the row's", async () => {
      await sheet([video('a')]);
      await sheet([video('a', { publicationDate: '2020-01-01' })]);
      expect(await live()).toMatchObject([{ publicationDate: '2020-01-01T00:00:00.000Z' }]);
    });

    test('a video made by hand keeps its text and date, gains what it lacked, and is never missing', async () => {
      const { publicationDate } = await publish(app, video('a', { title: 'Mine' }));
      await sheet([video('a', { duration: 9, publicationDate: '2020-01-01' })]);
      expect(await sheet([video('b')], { missing: 'unpublish' })).toMatchObject({ missing: 0 });
      expect((await live())[0]).toMatchObject({ title: 'Mine', duration: 9, publicationDate });
    });

    test('an emptied cell clears its value, and an absent column changes nothing', async () => {
      const given = { restriction: 'allow CA', expirationDate: '2090-01-01', rating: 9 };
      await sheet([video('a', given)]);
      expect(await sheet([video('a')])).toMatchObject({ unchanged: 1, refused: 1 });
      const emptied = { restriction: '', expirationDate: '', rating: '' };
      expect(await sheet([video('a', emptied)])).toMatchObject({ published: 1, problems: [] });
      expect(await live()).toMatchObject([
        { restriction: null, expirationDate: null, rating: null },
      ]);
    });

    test('an emptied cell ends the refusal of a value that could not be read', async () => {
      await sheet([video('a', { expirationDate: '01/02/2090' })]);
      expect(await sheet([video('a', { expirationDate: '' })])).toMatchObject({
        published: 1,
        problems: [],
      });
    });

    test("an empty cell clears neither an editor's value nor another list's", async () => {
      await sheet([video('a', { restriction: 'allow CA' })], { name: 'rights' });
      await edit({ category: 'Mine' });
      await sheet([video('a', { restriction: '', category: '' })]);
      expect(await live()).toMatchObject([{ restriction: ONLY_CA, category: 'Mine' }]);
    });

    test('a value that an editor has emptied stays empty', async () => {
      await sheet([video('a', { category: 'Theirs' })]);
      await edit({ category: null });
      await sheet([video('a', { category: 'Theirs again' })]);
      expect(await live()).toMatchObject([{ category: null }]);
    });

    test('another list does not lift the hold of a value that could not be read', async () => {
      await sheet([video('a', { publicationDate: '01/02/2090' })]);
      expect(await feed([video('a')], { name: 'other' })).toMatchObject({
        published: 0,
        refused: 1,
      });
    });

    test('a value of their own that an editor has emptied stays empty too', async () => {
      await publish(app, video('a', { category: 'Mine' }));
      await sheet([video('a', { category: 'Theirs' })]);
      await edit({ category: null });
      await sheet([video('a', { category: 'Theirs' })]);
      expect(await live()).toMatchObject([{ category: null }]);
    });

    test('a stand-in follows what it stands in for', async () => {
      await sheet([video('a', { description: '' })]);
      await sheet([video('a', { description: '', title: 'Corrected' })]);
      expect(await live()).toMatchObject([{ title: 'Corrected', description: 'Corrected' }]);
    });
  });

  describe('what comes down', () => {
    const ended = new Date(Date.now() - 3 * 86_400_000).toISOString();

    test.each([
      ['is deleted', { more: '<media:status state="deleted"/>', contentLoc: '' }],
      ['is blocked', { more: '<media:status state="blocked"/>' }],
      ['ended three days ago', { more: `<dcterms:valid>end=${ended}</dcterms:valid>` }],
    ])('an item that %s, until it is back', async (_, change) => {
      const item = video('a', { id: 'g1' });
      await feed([item]);
      for (const unpublished of [1, 0]) {
        expect(await feed([{ ...item, ...change }])).toMatchObject({ created: 0, unpublished });
        expect(await listedTitles(app)).toEqual([]);
      }
      await feed([item]);
      expect(await listedTitles(app)).toEqual(['a']);
    });

    test('no other list brings a blocked item back, and a second block counts', async () => {
      const blocked = video('a', { more: '<media:status state="blocked"/>' });
      await feed([video('a')]);
      await feed([blocked]);
      expect(await sheet([video('a')], { name: 'other' })).toMatchObject({ published: 0 });
      await feed([video('a')], { publish: false });
      await doTo('publish');
      expect(await feed([blocked])).toMatchObject({ unpublished: 1 });
    });

    test("a deleted item comes down past an editor's pending changes, which stay", async () => {
      await feed([video('a')]);
      await doTo('update', { data: { title: 'pending' } });
      await feed([video('a', { more: '<media:status state="deleted"/>' })]);
      await feed([video('a')]);
      expect([await listedTitles(app), await drafts(app)]).toMatchObject([
        [],
        [{ title: 'pending' }],
      ]);
    });

    test('a missing video is counted, or on request unpublished until it is back', async () => {
      await sheet(named(3));
      await sheet([video('other')], { name: 'other' });
      expect(await sheet(named(2))).toMatchObject({ missing: 1, unpublished: 0 });
      const preview = await sheet(named(2), { missing: 'unpublish', dryRun: true });
      expect(await listedTitles(app)).toHaveLength(4);
      expect(await sheet(named(2), { missing: 'unpublish' })).toEqual(preview);
      expect([preview.unpublished, await listedTitles(app)]).toEqual([1, ['other', 'v0', 'v1']]);
      expect(await sheet(named(3))).toMatchObject({ created: 0, published: 1 });
    });

    test('nothing, when over half and over ten are missing, or the list is empty', async () => {
      await sheet(named(30));
      const terms = { missing: 'unpublish' };
      await expect(sheet([...named(14), video('new')], terms)).rejects.toThrow(
        "16 of this list's 30"
      );
      await expect(feed([], terms)).rejects.toThrow('over half');
      expect(await listedTitles(app)).toHaveLength(30);
      await sheet([video('only')], { name: 'small' });
      expect(await feed([], { ...terms, name: 'small' })).toMatchObject({ unpublished: 0 });
    });

    test('nothing, when a dead file of an index is skipped', async () => {
      const links = ['a', 'b'].map((name) => `<sitemap><loc>${name}</loc></sitemap>`).join('');
      const mock = await startMock({
        '/': { body: `<sitemapindex>${links}</sitemapindex>` },
        '/a': { body: toMrss([video('a')]) },
        '/b': { body: toMrss([video('b')]) },
      });
      const run = (more) =>
        callImport(app, 'importUrl', mock.url, { ...TERMS, missing: 'unpublish', ...more });
      await run();
      delete mock.routes['/a'];
      await expect(run()).rejects.toThrow('skip dead');
      expect(await run({ skipDeadFiles: true }).finally(mock.close)).toMatchObject({
        found: 1,
        unpublished: 0,
      });
    });

    test('a video that someone deleted stays away from that list, corrected or not', async () => {
      await sheet([video('a')]);
      await doTo('delete');
      for (const row of [video('a'), video('a', { contentLoc: 'https://cdn.example.com/b.mp4' })]) {
        expect(await sheet([row])).toMatchObject({ created: 0, skipped: 1 });
      }
      expect(await sheet([video('a')], { name: 'other' })).toMatchObject({ created: 1 });
    });
  });
});

describe("with a required field of the app's", () => {
  const season = { type: 'integer', required: true, pluginOptions: { i18n: { localized: true } } };
  const app = useStrapi({ settings, files: { [VIDEO_SCHEMA]: { attributes: { season } } } });
  const sheet = (more) => importContent(app, toCsv([video('a')]), { ...TERMS, ...more });

  test('a row stays a draft, as the preview says, until an editor fills it in', async () => {
    const preview = await sheet({ dryRun: true });
    expect(preview).toMatchObject({ created: 1, published: 0, refused: 1 });
    expect(preview.problems[0].message).toContain('“season”');
    expect(await sheet()).toMatchObject(preview);
    expect(await sheet()).toMatchObject({ published: 0, refused: 1 });
    const [{ documentId }] = await drafts(app);
    await act(app, 'update', { documentId, data: { season: 1 }, status: 'published' });
    expect(await sheet()).toMatchObject({ unchanged: 1, problems: [] });
  });
});

describe("with a relation and a middleware of the app's", () => {
  const article = { type: 'relation', relation: 'oneToOne', target: 'api::article.article' };
  const middleware = `module.exports = { register({ strapi }) {
    strapi.documents.use(async ({ uid, action, params }, next) => {
      const draft = action === 'publish' && (await strapi.documents(uid).findOne(params));
      if (draft?.title !== 'v3') return next();
      throw new (require('@strapi/utils').errors.ValidationError)('Legal says no.');
    });
  } };`;
  const app = useStrapi({
    settings,
    files: { [VIDEO_SCHEMA]: { attributes: { article } }, 'src/index.js': middleware },
  });

  test('a video that it refuses to publish stays a draft, and the run goes on', async () => {
    await importContent(app, toCsv(named(5)), { name: 'list' });
    expect(await importContent(app, toCsv(named(5)), TERMS)).toMatchObject({
      published: 4,
      problems: [{ title: 'v3', message: 'Not published: Legal says no.' }],
    });
    expect(await listedTitles(app)).toEqual(['v0', 'v1', 'v2', 'v4']);
  });
});
