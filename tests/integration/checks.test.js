const { setTimeout: sleep } = require('node:timers/promises');

const { eventually, listedTitles } = require('../support/feeds');
const { startMock } = require('../support/http');
const { useStrapi } = require('../support/strapi');
const { publish, video } = require('../support/videos');

const app = useStrapi({
  settings: {
    feedsUrl: 'https://cms.example.com',
    outbound: { allowedHosts: ['127.0.0.1'], timeoutSeconds: 1 },
  },
});

const gif = (width, height) => ({
  body: Buffer.from([...Buffer.from('GIF89a'), width, 0, height, 0, 0, 0, 0]),
});
const robots = (rules = '') => ({
  body: `${rules}\nSitemap: https://cms.example.com/video-sitemap.xml`,
});
const redirect = (location) => ({ status: 302, headers: { location } });

let site;
beforeEach(async () => {
  site = await startMock({
    '/robots.txt': robots(),
    '/page': {
      body: '<link rel="canonical" href="/page"><meta name="robots" content="max-image-preview:none">',
    },
    '/thumb': gif(60, 30),
    '/file': { status: 206, body: '\0\0\0 ftypmp42' },
    '/player': { body: '<html>' },
  });
});
afterEach(() => site.close());

const urls = (more) => ({
  loc: `${site.url}/page`,
  thumbnailLoc: `${site.url}/thumb`,
  contentLoc: `${site.url}/file`,
  playerLoc: `${site.url}/player`,
  ...more,
});
const check = async (values = urls()) =>
  (await app.admin('POST', '/video-sitemap/check', { values })).body.data.map(
    ({ field, code, reason }) => [field, code, reason].join(' ').trim()
  );
const job = async () => (await app.admin('GET', '/video-sitemap/jobs/check')).body.data;
const ended = () => eventually(async () => (await job()).state !== 'running' && job());

test.each([
  [{}, []],
  [{ '/page': { status: 404 }, '/player': { status: 410 } }, ['loc missing', 'playerLoc missing']],
  [{ '/file': { status: 403 } }, ['contentLoc login']],
  [{ '/page': redirect('/users/sign_in?next=x'), '/users/sign_in': {} }, ['loc login']],
  [{ '/page': redirect('/new'), '/new': {} }, ['loc redirects']],
  [{ '/file': redirect('/cdn'), '/cdn': { body: 'video' } }, []],
  [
    {
      '/file': redirect('/cdn'),
      '/cdn': { body: 'video' },
      '/robots.txt': robots('User-agent: *\nDisallow: /cdn'),
    },
    ['contentLoc robots'],
  ],
  [
    { '/robots.txt': robots('User-agent: *\nDisallow: /\nUser-agent: Googlebot\nDisallow: /p*r$') },
    ['playerLoc robots'],
  ],
  [{ '/robots.txt': robots('User-agent: Googlebot-Image\nDisallow: /') }, ['thumbnailLoc robots']],
  [{ '/robots.txt': { status: 404 } }, ['loc sitemapNotNamed']],
  [{ '/page': { body: '<META NAME="googlebot" CONTENT="nofollow, NOINDEX">' } }, ['loc noindex']],
  [{ '/page': { headers: { 'x-robots-tag': 'googlebot: none' } } }, ['loc noindex']],
  [{ '/page': { headers: { 'x-robots-tag': 'otherbot: noindex' } } }, []],
  [{ '/page': { body: '<link href="/other" rel="canonical">' } }, ['loc canonical']],
  [{ '/page': { headers: { link: '</other>; rel="canonical"' } } }, ['loc canonical']],
  [
    { '/file': { headers: { 'content-type': 'video/mp4' }, body: '\n<!DOCTYPE html>' } },
    ['contentLoc fileIsHtml'],
  ],
  [
    { '/thumb': { headers: { 'content-type': 'image/jpeg' }, body: 'text' } },
    ['thumbnailLoc notImage'],
  ],
  [{ '/thumb': gif(59, 200) }, ['thumbnailLoc smallImage']],
  [{ '/file': { status: 500 } }, ['contentLoc unchecked status']],
  [{ '/player': () => {} }, ['playerLoc unchecked timeout']],
])('%j gives %j', async (routes, expected) => {
  Object.assign(site.routes, routes);
  expect(await check()).toEqual(expected);
});

test('what cannot be checked is never a pass', async () => {
  site.routes['/robots.txt'] = { status: 503 };
  const values = urls({
    thumbnailLoc: site.url.replace('127.0.0.1', 'localhost'),
    contentLoc: 'ftp://127.0.0.1/a.mp4',
    playerLoc: null,
  });
  expect(await check(values)).toEqual([
    'loc unchecked robots',
    'thumbnailLoc unchecked notPublic',
    'contentLoc unchecked ftp',
  ]);
});

test('a video is never downloaded whole, even from a server that ignores the range', async () => {
  const closed = new Promise((resolve) => {
    site.routes['/file'] = (_, response) =>
      void response.on('close', resolve).write(Buffer.alloc(65_536));
  });
  expect(await check()).toEqual([]);
  await closed;
  expect(site.requests.find(({ path }) => path === '/file').headers.range).toBe('bytes=0-1023');
});

test('a 429 is waited out, unless the wait is long', async () => {
  const asked = [];
  site.routes['/file'] = () =>
    asked.push(Date.now()) === 1
      ? { status: 429, headers: { 'retry-after': '1' } }
      : { body: 'video' };
  expect(await check()).toEqual([]);
  expect(asked[1] - asked[0]).toBeGreaterThanOrEqual(1000);
  site.routes['/file'] = { status: 429, headers: { 'retry-after': '3600' } };
  expect(await check({ contentLoc: `${site.url}/file` })).toEqual([
    'contentLoc unchecked rateLimited',
  ]);
});

describe('checking all listed videos', () => {
  const addVideos = (count) =>
    app.run(
      ({ rows }, data) => rows.createMany({ data }),
      Array.from({ length: count }, (_, n) =>
        video(n, urls({ contentLoc: `${site.url}/file/${n}` }))
      )
    );
  let [inFlight, most] = [0, 0];
  const slowly = (ms) => (url, response) => {
    most = Math.max(most, ++inFlight);
    sleep(ms).then(
      () => (
        inFlight--,
        response.writeHead({ '/file/3': 404, '/file/4': 502 }[url.pathname] ?? 200).end('video')
      )
    );
  };

  test('runs only when asked, three at a time, fetches shared URLs once, and takes no video down', async () => {
    site.routes['*'] = slowly(10);
    await addVideos(50);
    await publish(app, video('later', { publicationDate: '2090-01-01T00:00:00Z' }));
    expect([(await listedTitles(app)).length, site.requests]).toEqual([50, []]);

    await app.admin('POST', '/video-sitemap/jobs/check', {});
    expect(await ended()).toMatchObject({
      state: 'done',
      done: 50,
      total: 50,
      result: { passed: 48, failed: 1, unchecked: 1 },
    });
    expect([most, site.requests.length]).toEqual([3, 54]);
    const { items } = (await app.admin('GET', '/video-sitemap/findings/check')).body.data;
    expect(items.map(({ title }) => title).sort()).toEqual(['3', '4']);
    expect(await listedTitles(app)).toHaveLength(50);
  });

  test('can be cancelled', async () => {
    site.routes['*'] = slowly(300);
    await addVideos(200);
    await app.admin('POST', '/video-sitemap/jobs/check', {});
    await app.admin('POST', '/video-sitemap/jobs/check/cancel', {});
    expect((await ended()).state).toBe('cancelled');
    expect(site.requests.length).toBeLessThan(100);
  });
});
