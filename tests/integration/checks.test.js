const { setTimeout: sleep } = require('node:timers/promises');
const { gzipSync } = require('node:zlib');

const sharp = require('sharp');

const { eventually, listedTitles } = require('../support/feeds');
const { startMock } = require('../support/http');
const { useStrapi } = require('../support/strapi');
const { act, publish, video } = require('../support/videos');

const app = useStrapi({
  settings: {
    feedsUrl: 'https://cms.example.com',
    outbound: { allowedHosts: ['127.0.0.1'], timeoutSeconds: 1 },
  },
});

const image = (width, height, alpha = 1, format = 'png') =>
  sharp({ create: { width, height, channels: 4, background: { r: 9, g: 9, b: 9, alpha } } })
    .toFormat(format)
    .toBuffer()
    .then((body) => ({ body }));
const gzipped = (body) => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(body) });
const MP4 = '\0\0\0 ftypmp42';
const PLAYER = '<iframe src="/player"></iframe>';
const page = (head, headers) => ({ '/page': { headers, body: head + PLAYER } });
const meta = (content) => page(`<meta name="robots" content="${content}">`);
const tagged = (rules) => page('', { 'x-robots-tag': rules });
const file = (body, headers) => ({ '/file': { headers, body } });
const robots = (rules = '') => ({
  body: `${rules}\nSitemap: https://cms.example.com/video-sitemap.xml`,
});
const redirect = (location) => ({ status: 302, headers: { location } });

let site;
beforeEach(async () => {
  site = await startMock({
    '/robots.txt': robots(),
    ...page(
      '<link rel="canonical" href="/page"><meta name="robots" content="max-image-preview: none">'
    ),
    '/thumb': () => image(60, 30),
    '/file': { status: 206, body: MP4 },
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
const run = () => app.run(({ strapi }) => strapi.plugin('video-sitemap').service('checks').run());
const reported = async () =>
  (await app.admin('GET', '/video-sitemap/findings/check')).body.data.items;
const ended = () => eventually(async () => (await job()).state !== 'running' && job());

test.each([
  [{}, []],
  [{ '/page': { status: 404 }, '/player': { status: 410 } }, ['loc missing', 'playerLoc missing']],
  [{ '/file': { status: 403 } }, ['contentLoc login']],
  [{ '/page': redirect('/users/sign_in?next=x'), '/users/sign_in': {} }, ['loc login']],
  [{ '/page': redirect('/new'), '/new': { body: PLAYER } }, ['loc redirects']],
  [{ '/file': redirect('/cdn'), '/cdn': { body: MP4 } }, []],
  [
    {
      '/file': redirect('/cdn'),
      '/cdn': { body: MP4 },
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
  [page('<META NAME="googlebot" CONTENT="nofollow, NOINDEX">'), ['loc noindex']],
  [meta('noindex nofollow'), ['loc noindex']],
  [meta('unavailable_after: 2020-09-21T15:00:00Z, nofollow'), ['loc noindex']],
  [meta('unavailable_after: 2999-01-01'), []],
  [meta('unavailable_after: 25 Nov 2020 15:00:00 CET nofollow'), ['loc noindex']],
  [meta('unavailable_after: 1 Nov 2999 15:00:00 GMT'), []],
  [page('<li><b>'.repeat(130)), ['loc unchecked tooLarge']],
  [page('', { 'content-type': 'text/html; charset=x-user-defined' }), []],
  [tagged('googlebot: none'), ['loc noindex']],
  [tagged('otherbot: nofollow, noindex'), []],
  [tagged(['otherbot: nofollow', 'noindex']), ['loc noindex']],
  [tagged('bingbot: nofollow, googlebot: noindex'), ['loc noindex']],
  [tagged('googlebot: nofollow, bingbot: noindex'), []],
  [tagged('max-snippet: 20, noindex'), ['loc noindex']],
  [tagged('googlebot: unavailable_after: Fri, 25 Jun 2010 15:00:00 PST'), ['loc noindex']],
  [{ '/page': gzipped(`<meta name="robots" content="noindex">${PLAYER}`) }, ['loc noindex']],
  [page('<link href="/other" rel="canonical">'), ['loc canonical']],
  [page('', { link: '</other>; rel="canonical"' }), ['loc canonical']],
  [
    page('', { link: '</a.css>; rel=preload, </other>; title="a, b"; rel="canonical"' }),
    ['loc canonical'],
  ],
  [
    page('<link rel="canonical" href="/page">', { link: '</other>; rel=canonical' }),
    ['loc canonical'],
  ],
  [page('', { link: 'no link', 'content-type': 'no type' }), []],
  [
    { '/page': redirect('/watch/oauth-explained'), '/watch/oauth-explained': { body: PLAYER } },
    ['loc redirects'],
  ],
  [{ '/player': redirect('/wp-login.php?to=x'), '/wp-login.php': {} }, ['playerLoc login']],
  [file(''), ['contentLoc notVideo']],
  [{ '/file': { status: 416 } }, ['contentLoc notVideo']],
  [file('{"error":"expired"}', { 'content-type': 'video/mp4' }), ['contentLoc notVideo']],
  [file('<?xml version="1.0"?><Error/>'), ['contentLoc notVideo']],
  [file('Access denied', { 'content-type': 'video/mp4' }), ['contentLoc notVideo']],
  [{ '/file': () => image(60, 30) }, ['contentLoc notVideo']],
  [file(Buffer.from('ffd8ffe1ffff', 'hex')), ['contentLoc notVideo']],
  [file('#EXTM3U\n', { 'content-type': 'text/plain' }), []],
  [file('<?xml version="1.0"?>\n<MPD>'), []],
  [file(MP4, { 'x-robots-tag': 'noindex' }), ['contentLoc noindex']],
  [file(MP4, { 'x-robots-tag': 'noindex, indexifembedded' }), []],
  [{ '/player': { headers: { 'x-robots-tag': 'noindex' } } }, []],
  [
    { '/robots.txt': gzipped(robots('User-agent: *\nDisallow: /file').body) },
    ['contentLoc robots'],
  ],
  [{ '/robots.txt': robots('\ufeffUser-agent: *\r\nDisallow: /file') }, ['contentLoc robots']],
  ...['Crawl-delay: 5', 'Sitemap: https://example.com/a.xml', 'Other: x'].map((line) => [
    { '/robots.txt': robots(`User-agent: Googlebot\n${line}\nUser-agent: other\nDisallow: /file`) },
    ['contentLoc robots'],
  ]),
  [
    { '/robots.txt': robots('useragent Googlebot/2.1 # ours\ndisalow /file') },
    ['contentLoc robots'],
  ],
  [
    { '/robots.txt': robots('User-agent: *\nDisallow: /\nUser-agent: Googlebot\nCrawl-delay: 1') },
    [],
  ],
  [
    {
      '/robots.txt': robots(
        'User-agent: Googlebot\nDisallow: /thumb\nUser-agent: Googlebot-Image\nAllow: /'
      ),
    },
    ['thumbnailLoc robots'],
  ],
  ...['png', 'gif', 'webp', 'avif'].map((format) => [
    { '/thumb': () => image(60, 30, 0, format) },
    ['thumbnailLoc transparentImage'],
  ]),
  [
    { '/thumb': async () => ({ body: (await image(600, 300)).body.subarray(0, 200) }) },
    ['thumbnailLoc notImage'],
  ],
  [{ '/thumb': gzipped('<svg xmlns="http://www.w3.org/2000/svg" width="640" height="360"/>') }, []],
  [
    { '/file': { headers: { 'content-type': 'video/mp4' }, body: '\n<!DOCTYPE html>' } },
    ['contentLoc fileIsHtml'],
  ],
  [
    { '/thumb': { headers: { 'content-type': 'image/jpeg' }, body: 'text' } },
    ['thumbnailLoc notImage'],
  ],
  [{ '/thumb': () => image(59, 200) }, ['thumbnailLoc smallImage']],
  [{ '/file': { status: 500 } }, ['contentLoc unchecked status']],
  [{ '/player': () => {} }, ['playerLoc unchecked timeout']],
])('%j gives %j', async (routes, expected) => {
  Object.assign(site.routes, routes);
  expect(await check()).toEqual(expected);
});

test('one time-out of robots.txt leaves nothing unchecked', async () => {
  let asked = 0;
  site.routes['/robots.txt'] = () =>
    asked++ ? robots('User-agent: *\nDisallow: /file') : undefined;
  expect(await check()).toEqual(['contentLoc robots']);
});

test.each([
  ['<urlset><url><loc>https://other.example/a</loc>', []],
  ['<sitemapindex><sitemap><loc>SITE/video-sitemap-1-0.xml</loc>', []],
  [
    '<sitemapindex><sitemap><loc>https://cms.example.com/video-sitemap-1-0.xml</loc>',
    ['loc indexElsewhere'],
  ],
  ['<html>', ['loc sitemapNotNamed']],
])('a website that serves %s as the sitemap gives %j', async (body, expected) => {
  site.routes['/robots.txt'] = { body: `Sitemap: ${site.url}/video-sitemap.xml` };
  site.routes['/video-sitemap.xml'] = { body: body.replace('SITE', site.url) };
  expect(await check()).toEqual(expected);
});

describe('the video on its page', () => {
  const jsonLd = (more) =>
    `<script type="application/ld+json">${JSON.stringify({ '@graph': [{ '@type': 'VideoObject', name: 'Café &amp; bread', ...more }] })}</script>`;
  const values = () =>
    urls({ title: 'Café & bread', duration: 65, publicationDate: '2024-03-05T23:00:00Z' });

  test.each([
    ['<video><source src="file#t=1"></video>', []],
    ['<div data-src="/player"></div>', []],
    ['<meta itemprop="embedUrl" content="/player">', []],
    [
      jsonLd({
        duration: 'PT1M5S',
        uploadDate: '2024-03-06',
        thumbnailUrl: ['/a', { url: '/thumb' }],
      }),
      [],
    ],
    [jsonLd({ name: 'Another', contentUrl: '/other' }), ['loc notOnPage']],
    [
      '<a href="/file">Download</a><!-- <iframe src="/player"> --><script>"/file"</script>',
      ['loc notOnPage'],
    ],
    [
      '<iframe src="/other"></iframe><script type="application/ld+json">{</script>',
      ['loc notOnPage'],
    ],
    [jsonLd({ name: 'Another', embedUrl: '/player' }), ['loc markupDiffers']],
    [PLAYER + jsonLd({ contentUrl: '/old' }), ['loc markupDiffers']],
    [
      jsonLd({ name: 'Old', embedUrl: '/player' }) + jsonLd({ embedUrl: '/player' }),
      ['loc markupDiffers'],
    ],
    [jsonLd({ duration: 'PT2M' }), ['loc markupDiffers']],
  ])('%s gives %j', async (body, expected) => {
    site.routes['/page'] = { body };
    expect(await check(values())).toEqual(expected);
  });

  test('may have a query that its own address lacks', async () => {
    site.routes['/page'] = { body: '<video src="/a.mp4?_=1"></video>' };
    site.routes['/a.mp4'] = { body: MP4 };
    expect(await check(urls({ contentLoc: `${site.url}/a.mp4` }))).toEqual([]);
  });

  test("is read in the page's own encoding", async () => {
    const headers = { 'content-type': 'text/html; charset=iso-8859-1' };
    site.routes['/page'] = { headers, body: Buffer.from(jsonLd(), 'latin1') };
    expect(await check(values())).toEqual([]);
  });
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
    'loc notOnPage',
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
    asked.push(Date.now()) === 1 ? { status: 429, headers: { 'retry-after': '1' } } : { body: MP4 };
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
        response.writeHead({ '/file/3': 404, '/file/4': 502 }[url.pathname] ?? 200).end(MP4)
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

  test('can be cancelled, and then keeps what earlier checks found', async () => {
    await addVideos(200);
    await run();
    const before = await reported();
    expect(before).toHaveLength(25);
    site.routes['*'] = (url, response) => void sleep(300).then(() => response.writeHead(404).end());
    site.requests.length = 0;
    await app.admin('POST', '/video-sitemap/jobs/check', {});
    await app.admin('POST', '/video-sitemap/jobs/check/cancel', {});
    expect((await ended()).state).toBe('cancelled');
    expect(site.requests.length).toBeLessThan(100);
    expect(await reported()).toHaveLength(25);
  });
});

describe('a finding', () => {
  let ref;
  const kept = async () =>
    (await app.admin('POST', '/video-sitemap/listings', { videos: [ref] })).body.data[0].findings;
  const codes = async () => (await kept()).map(({ code }) => code);
  const checkIt = (values = urls()) =>
    app.admin('POST', '/video-sitemap/check', { ...ref, values });
  const setHours = (value) =>
    app.admin('POST', '/video-sitemap/settings', {
      changes: [{ group: 'checks', name: 'everyHours', value }],
    });

  beforeEach(async () => {
    ref = { documentId: (await publish(app, video('a', urls()))).documentId, locale: 'en' };
    site.routes['/file'] = { status: 404 };
  });

  test('has its date and URL, outlasts a check that cannot tell, and goes when its video passes', async () => {
    const [start, url] = [Date.now(), urls().contentLoc];
    expect(await run()).toEqual({
      passed: 0,
      failed: 1,
      unchecked: 0,
      findings: [{ ...ref, field: 'contentLoc', url, code: 'missing' }],
    });
    const [found] = await kept();
    expect([found.url, found.at >= start]).toEqual([url, true]);

    site.routes['/file'] = { status: 503 };
    await Promise.all([checkIt(), checkIt()]);
    expect(await kept()).toEqual([expect.objectContaining({ code: 'unchecked' }), found]);
    expect(await reported()).toHaveLength(1);

    site.routes['/file'] = { body: MP4 };
    await checkIt();
    expect([await kept(), await reported()]).toEqual([[], []]);
  });

  test('stays while the published version has its URL', async () => {
    await checkIt();
    const mended = { documentId: ref.documentId, data: { contentLoc: `${site.url}/new` } };
    site.routes['/new'] = { body: MP4 };
    await act(app, 'update', mended);
    await checkIt(urls(mended.data));
    expect(await codes()).toEqual(['missing']);
    await act(app, 'publish', { documentId: ref.documentId });
    expect([await codes(), await reported()]).toEqual([[], []]);
  });

  test('outlasts a robots.txt that bars its URL, but not one that fails', async () => {
    await checkIt();
    site.routes['/robots.txt'] = robots('User-agent: *\nDisallow: /file');
    await checkIt();
    expect(await codes()).toEqual(['robots', 'missing']);
    Object.assign(site.routes, { '/robots.txt': { status: 500 }, '/file': { body: MP4 } });
    await checkIt();
    expect((await codes()).filter((code) => code !== 'unchecked')).toEqual(['robots']);
  });

  test("of the page's content is neither made nor cleared by a form's unsaved values", async () => {
    Object.assign(site.routes, { '/file': { body: MP4 }, '/other': {} });
    const values = await act(app, 'findOne', ref);
    const edited = { ...values, playerLoc: `${site.url}/other` };
    await checkIt(edited);
    expect(await codes()).toEqual([]);
    site.routes['/page'] = { body: '<iframe src="/other"></iframe>' };
    await checkIt(values);
    await checkIt(edited);
    expect(await codes()).toEqual(['notOnPage']);
    Object.assign(site.routes, page(''));
    await checkIt(values);
    expect(await codes()).toEqual([]);
  });

  test('is forgotten with its video', async () => {
    await run();
    await act(app, 'delete', { documentId: ref.documentId });
    await run();
    expect(await app.run(({ strapi }) => strapi.db.connection('video_sitemap_findings'))).toEqual(
      []
    );
  });

  test('that a scheduled check is the first to make is announced once', async () => {
    await app.run(({ strapi }) => {
      globalThis.alerts = [];
      strapi.eventHub.on('video-sitemap.alert', (alert) => globalThis.alerts.push(alert));
    });
    const afterTwoRuns = async () => {
      site.requests.length = 0;
      await eventually(() => site.requests.filter(({ path }) => path === '/file').length > 2);
      return app.run(() => globalThis.alerts.splice(0));
    };
    expect((await setHours(0)).status).toBe(400);
    await setHours(0.0001);
    try {
      expect(await afterTwoRuns()).toEqual([
        {
          kind: 'check',
          name: 'checks',
          message: expect.stringMatching(/^1 video has a new problem: missing/),
        },
      ]);
      site.routes['/thumb'] = { body: 'text' };
      expect(await afterTwoRuns()).toEqual([
        expect.objectContaining({ message: expect.stringContaining('notImage') }),
      ]);
    } finally {
      await setHours(null);
      await ended();
    }
  });
});
