const { crawlSitemap, fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { useStrapi } = require('../support/strapi');
const {
  EVERY_FIELD,
  act,
  addLocale,
  publish,
  seed,
  seededTitles,
  video,
} = require('../support/videos');

const app = useStrapi({
  settings: {
    siteUrl: 'https://www.example.com',
    feeds: {
      french: { locale: 'fr' },
      site: { host: 'WWW.example.com' },
      baking: { category: 'Baking' },
      'rye-files': { tag: 'Rye', requireFile: true },
      sitemap: {},
    },
  },
});
beforeAll(() => addLocale(app, 'fr'));

const jsonLd = (page) => app.get(`/api/video-sitemap/json-ld?page=${encodeURIComponent(page)}`);

describe('named feeds', () => {
  test('filter by locale, host, category, tag and file, and stay fresh', async () => {
    await publish(app, video('fr', { loc: 'https://fr.example.com/a' }), { locale: 'fr' });
    const { documentId } = await publish(
      app,
      video('path', { loc: '/a', category: 'baking', tags: ['rye', 'x'] })
    );
    await publish(app, video('player', { tags: ['rye'], contentLoc: null, playerLoc: '/embed/1' }));
    const all = async () =>
      Promise.all(
        ['french', 'site', 'baking', 'rye-files', 'sitemap'].map((name) => listedTitles(app, name))
      );
    expect(await all()).toEqual([
      ['fr'],
      ['path', 'player'],
      ['path'],
      ['path'],
      ['fr', 'path', 'player'],
    ]);
    await app.rest('PUT', `/${documentId}`, { category: 'Frying', tags: ['rye bread'] });
    expect(await all()).toEqual([['fr'], ['path', 'player'], [], [], ['fr', 'path', 'player']]);
    expect((await app.get('/video-other-sitemap.xml')).status).toBe(404);
  });

  test('are split by their own size, and rebuilt by hooks', async () => {
    await seed(app, 2400, {
      vary: (n) => ({ category: n < 1200 ? 'Baking' : null, tags: n < 10 ? ['rye'] : null }),
    });
    expect(await listedTitles(app, 'baking')).toEqual(seededTitles(1200));
    const paths = async (name) =>
      (await crawlSitemap(app, `/video-${name}-sitemap.xml`)).map(({ path }) => path);
    expect(await paths('baking')).toEqual([
      '/video-baking-sitemap-1-0.xml',
      '/video-baking-sitemap-1-1.xml',
    ]);
    expect(await paths('rye-files')).toEqual(['/video-rye-files-sitemap.xml']);
    await settledBuilds(app);
    await act(app, 'publish', { documentId: 'doc500' });
    expect((await settledBuilds(app)).filter((slot) => /baking|rye|french/.test(slot))).toEqual([
      expect.stringMatching(/^video-baking-sitemap-1-\d/),
    ]);
  });

  test('keep a video that the main sitemap drops as a duplicate', async () => {
    await publish(app, video('a', { title: 'french' }), { locale: 'fr' });
    await publish(app, video('a', { title: 'english' }));
    expect((await fetchXml(app, '/video-sitemap.xml')).values('video:title')).toEqual(['english']);
    expect(await listedTitles(app, 'french')).toEqual(['french']);
  });
});

describe('JSON-LD', () => {
  test('has every property that Google lists and we hold, and passes an independent validator', async () => {
    await publish(app, EVERY_FIELD);
    const { text, body } = await jsonLd(EVERY_FIELD.loc);
    expect(text).not.toContain('<');
    expect(body).toMatchObject([
      {
        '@context': 'https://schema.org',
        '@type': 'VideoObject',
        name: EVERY_FIELD.title,
        description: EVERY_FIELD.description,
        thumbnailUrl: EVERY_FIELD.thumbnailLoc,
        uploadDate: EVERY_FIELD.publicationDate,
        contentUrl: EVERY_FIELD.contentLoc,
        embedUrl: EVERY_FIELD.playerLoc,
        duration: 'PT1H2M5S',
        expires: '2099-01-01T00:00:00Z',
        ineligibleRegion: ['CA', 'MX'],
        interactionStatistic: {
          interactionType: { '@type': 'WatchAction' },
          userInteractionCount: 5e9,
        },
        publication: { '@type': 'BroadcastEvent', isLiveBroadcast: true },
      },
    ]);

    // The validator is an ES module, which jest cannot load but the server can.
    const errorsIn = (object) =>
      app.run(async ({ require }, object) => {
        const Validator = require('@adobe/structured-data-validator').default;
        const issues = await new Validator().validate({ jsonld: { VideoObject: [object] } });
        return issues
          .filter(({ severity }) => severity === 'ERROR')
          .map(({ issueMessage }) => issueMessage);
      }, object);
    expect(await errorsIn(body[0])).toEqual([]);
    expect(await errorsIn({ ...body[0], uploadDate: undefined })).toHaveLength(1);
  });

  test("gives a page's listed videos, by URL or by path", async () => {
    const loc = 'https://www.example.com/é?x=1';
    await publish(app, video('a', { loc }));
    const { documentId } = await publish(app, video('b', { loc: '/é?x=1' }));
    await publish(app, video('later', { loc, publicationDate: '2090-01-01T00:00:00Z' }));
    await publish(app, video('elsewhere', { loc: 'https://other.example.com/é?x=1' }));
    const names = async (page) => (await jsonLd(page)).body.map(({ name }) => name);
    for (const page of [loc, '/%C3%A9?x=1#top']) expect(await names(page)).toEqual(['a', 'b']);
    await act(app, 'unpublish', { documentId });
    expect([await names(loc), await names('/nothing')]).toEqual([['a'], []]);
  });

  test.each(['', '?page=', '?page=nonsense', '?page[a]=/b'])('answers 400 to %j', async (query) => {
    expect((await app.get(`/api/video-sitemap/json-ld${query}`)).status).toBe(400);
  });
});
