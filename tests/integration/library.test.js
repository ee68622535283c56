const articles = require('../support/article-videos');
const { fetchXml, listedTitles, settledBuilds } = require('../support/feeds');
const { drafts, importContent, toCsv } = require('../support/import');
const { removeUpload, upload, useBucket } = require('../support/library');
const { MANAGER, useStrapi } = require('../support/strapi');
const { act, actOn, publish, video } = require('../support/videos');

/* Videos follow the files of the media library. */

const settings = { siteUrl: 'https://www.example.com', mediaUrl: 'https://cms.example.com' };
const PLAYER = 'https://www.example.com/embed/1';
const inMrss = async (app, key) => (await fetchXml(app, '/video-mrss.xml')).values(key);
const listingOf = async (app, { documentId }) =>
  (await app.admin('POST', '/video-sitemap/listings', { videos: [{ documentId, locale: 'en' }] }))
    .body.data[0].listing;

describe('with local files', () => {
  const app = useStrapi({ settings });

  test('a deleted file leaves the feeds, however its URL was written', async () => {
    const [file, other] = [await upload(app, 'a.mp4'), await upload(app, 'a.mp4')];
    const spellings = ['', settings.mediaUrl, 'http://localhost:1337', 'https://cdn.example.com/x'];
    const videos = [];
    for (const base of spellings) {
      videos.push(
        await publish(app, video(videos.length, { contentLoc: `${base}${file.url}?v=1` }))
      );
    }
    await publish(
      app,
      video('player', { contentLoc: file.url, playerLoc: PLAYER, fileSize: 3000, duration: 9 })
    );
    await publish(app, video('other', { contentLoc: other.url }));

    await removeUpload(app, file);
    await settledBuilds(app);
    expect(await listedTitles(app)).toEqual(['other', 'player']);
    expect([
      await inMrss(app, 'media:content@fileSize'),
      await inMrss(app, 'media:content@duration'),
    ]).toEqual([[], ['9']]);
    expect(await listingOf(app, videos[0])).toMatchObject({
      state: 'leftOut',
      problems: [{ field: 'contentLoc', code: 'fileDeleted' }],
    });
    expect((await app.get('/api/video-sitemap/json-ld?page=/watch/0')).body).toEqual([]);
  });

  test('a replacement gives new facts to both versions, and publishes nothing that is pending', async () => {
    const [file, poster] = [await upload(app, 'a.mp4'), await upload(app, 'p.png', [600, 400])];
    const data = {
      contentLoc: file.url,
      fileSize: 3000,
      duration: 9,
      thumbnailLoc: poster.url,
      thumbnailWidth: 600,
    };
    const [pending, clean] = [
      await publish(app, video('a', data)),
      await publish(app, video('b', { thumbnailLoc: poster.formats.small.url })),
    ];
    await act(app, 'update', { documentId: pending.documentId, data: { title: 'pending' } });
    await upload(app, 'b.mp4', 5000, { replaces: file });
    await upload(app, 'q.png', [300, 200], { replaces: poster });
    await settledBuilds(app);
    const replaced = {
      fileSize: '5000',
      duration: null,
      thumbnailWidth: 300,
      thumbnailHeight: 200,
    };
    expect((await drafts(app))[0]).toMatchObject({ ...replaced, title: 'pending' });
    expect(await drafts(app, { status: 'published' })).toMatchObject([
      { ...replaced, title: 'a' },
      { thumbnailLoc: poster.url, thumbnailWidth: 300 },
    ]);
    expect((await app.admin('GET', `${MANAGER}/${clean.documentId}`)).body.data.status).toBe(
      'published'
    );
  });

  test('a new caption changes no video', async () => {
    const file = await upload(app, 'a.mp4');
    await publish(app, video('a', { contentLoc: file.url, duration: 9 }));
    await app.run(
      ({ strapi }, id) =>
        strapi.plugin('upload').service('upload').updateFileInfo(id, { caption: 'New' }),
      file.id
    );
    await settledBuilds(app);
    expect(await inMrss(app, 'media:content@duration')).toEqual(['9']);
  });

  test('a list does not bring a deleted file back, and can give another', async () => {
    const file = await upload(app, 'a.mp4');
    const run = (contentLoc) =>
      importContent(app, toCsv([video('a', { contentLoc })]), { name: 'sheet', publish: true });
    await run(file.url);
    await removeUpload(app, file);
    await settledBuilds(app);
    const { created, problems } = await run(file.url);
    expect([created, problems[0].message, await listedTitles(app)]).toEqual([
      0,
      expect.stringContaining('was deleted'),
      [],
    ]);
    expect(await run('/other.mp4')).toMatchObject({ created: 0, published: 1 });
  });
});

describe('with a private bucket', () => {
  const coded = {
    ...articles,
    populate: '*',
    toVideos: ({ title, video, cover }) => [
      { loc: '/a', title, contentLoc: video?.url, thumbnailLoc: cover.url },
    ],
  };
  const app = useStrapi({ settings: { ...settings, sources: [coded] } });
  beforeAll(() => useBucket(app));

  test('no signature is stored, the guid stays, and a new URL is followed', async () => {
    const [file, cover] = [await upload(app, 'a.mp4'), await upload(app, 'c.png', [120, 80])];
    const { documentId } = await actOn(app, articles.uid, 'create', {
      data: { title: 'A', video: file.id, cover: cover.id },
      status: 'published',
    });
    const [guid] = await inMrss(app, 'guid');
    await publish(app, video('by hand', { contentLoc: file.url }));
    await actOn(app, articles.uid, 'publish', { documentId });
    const { url } = await upload(app, 'b.mp4', 5000, { replaces: file });
    await settledBuilds(app);
    expect([url === file.url, await inMrss(app, 'media:content@url')]).toEqual([false, [url, url]]);
    expect(await inMrss(app, 'guid')).toContain(guid);
    expect(JSON.stringify(await drafts(app))).not.toContain('Signature');
  });
});
