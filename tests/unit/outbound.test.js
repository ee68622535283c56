const dns = require('node:dns');

const { createClient } = require('../../server/src/outbound/client');
const { fetchThumbnail } = require('../../server/src/outbound/images');
const { describeLink } = require('../../server/src/ingest/providers/links');
const { isPublicAddress } = require('../../server/src/shared/rules/warnings');
const { startMock } = require('../support/http');

let allowed, forbidden, client, impatient;
beforeAll(async () => {
  [allowed, forbidden] = await Promise.all([startMock(), startMock({ '*': { body: 'secret' } })]);
  client = createClient({ allowedHosts: [allowed.host], timeoutMs: 30_000 });
  impatient = createClient({ allowedHosts: [allowed.host], timeoutMs: 500 });
});
afterAll(() => Promise.all([client, impatient, allowed, forbidden].map((each) => each.close())));
afterEach(() => jest.restoreAllMocks());

const get = (url, options) => client.get(url, { maxBytes: 1000, ...options });

describe('the client', () => {
  test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'refuses loopback as %s, directly and after a redirect',
    async (host) => {
      const url = `http://${host}:${new URL(forbidden.url).port}/`;
      allowed.routes['/hop'] = { status: 302, headers: { location: url } };
      await expect(get(url)).rejects.toMatchObject({ failure: 'notPublic' });
      await expect(get(`${allowed.url}/hop`)).rejects.toMatchObject({ failure: 'notPublic' });
      expect(forbidden.requests).toEqual([]);
    }
  );

  test('refuses a public name that resolves to loopback', async () => {
    jest
      .spyOn(dns, 'lookup')
      .mockImplementation((_, __, done) => done(null, [{ address: '127.0.0.1', family: 4 }]));
    await expect(
      get(`http://www.example.com:${new URL(forbidden.url).port}/`)
    ).rejects.toMatchObject({ failure: 'notPublic' });
    expect(forbidden.requests).toEqual([]);
  });

  test('knows which addresses are public', () => {
    const others = [
      '10.0.0.1',
      '172.16.0.1',
      '192.168.0.1',
      '169.254.1.1',
      '100.64.0.1',
      '0.0.0.0',
      '::',
      'fd00::1',
      'fe80::1',
      '64:ff9b::a00:1',
    ];
    expect([...others, '93.184.215.14', '2606:4700::1'].filter(isPublicAddress)).toEqual([
      '93.184.215.14',
      '2606:4700::1',
    ]);
  });

  test('follows redirects under its own name', async () => {
    Object.assign(allowed.routes, {
      '/from': { status: 301, headers: { location: 'to' } },
      '/to': { body: 'here' },
    });
    const { url, body } = await get(`${allowed.url}/from`);
    expect([url, String(body)]).toEqual([`${allowed.url}/to`, 'here']);
    expect(allowed.requests.at(-1).headers['user-agent']).toMatch(
      /^strapi-plugin-video-sitemap\/\d/
    );
  });

  test.each([
    ['redirects', { status: 302, headers: { location: '/it' } }],
    ['notPublic', { status: 302, headers: { location: 'data:,x' } }],
    ['tooLarge', { body: 'x'.repeat(1001) }],
    ['unreachable', (_, response) => void response.destroy()],
  ])('fails with %s', async (failure, route) => {
    allowed.routes['/it'] = route;
    await expect(get(`${allowed.url}/it`)).rejects.toMatchObject({ failure });
  });

  test.each([
    ['never starts', () => {}],
    ['stops halfway', (_, response) => void response.write('a start')],
  ])('gives up on an answer that %s', async (_, route) => {
    allowed.routes['/it'] = route;
    await expect(impatient.get(`${allowed.url}/it`, { maxBytes: 1000 })).rejects.toMatchObject({
      failure: 'timeout',
    });
  });

  test('can keep the start of an answer that never ends', async () => {
    allowed.routes['/endless'] = (_, response) => void response.write('x'.repeat(5000));
    expect((await get(`${allowed.url}/endless`, { truncate: true })).body).toHaveLength(1000);
  });
});

test('a thumbnail is passed on only if its bytes are an image', async () => {
  allowed.routes['/a.gif'] = { body: Buffer.from('GIF89a\x40\0\x40\0\0\0\0', 'latin1') };
  allowed.routes['/b.gif'] = { headers: { 'content-type': 'image/gif' }, body: 'private text' };
  expect((await fetchThumbnail(client, `${allowed.url}/a.gif`)).dataUrl).toMatch(
    /^data:image\/gif;base64,/
  );
  expect(await fetchThumbnail(client, `${allowed.url}/b.gif`)).toBeNull();
});

describe('a pasted link', () => {
  const describeIt = (link, route, through = client) => {
    allowed.routes['/oembed'] = route;
    allowed.requests.length = 0;
    const oembedEndpoints = new Proxy({}, { get: () => `${allowed.url}/oembed` });
    const settings = { outbound: { oembedEndpoints }, bases: { dailymotionPlayer: 'xown' } };
    return describeLink({ client: through, settings, background: {} }, link);
  };
  const UID = 'ea95132c15732412d22c1476fa83f27a';
  const GUID = 'eb1c4f77-0cda-46be-b47d-1118ad7c2ffe';
  const youtube = {
    playerLoc: 'https://www.youtube.com/embed/abcDEF_-123',
    thumbnailLoc: 'https://i.ytimg.com/vi/abcDEF_-123/hqdefault.jpg',
  };
  const cloudflare = `https://customer-a1.cloudflarestream.com/${UID}`;

  test.each([
    [
      'https://www.youtube.com/watch?v=abcDEF_-123&list=x',
      youtube,
      'https://www.youtube.com/watch?v=abcDEF_-123',
    ],
    [
      'https://youtube.com/shorts/abcDEF_-123',
      youtube,
      'https://www.youtube.com/watch?v=abcDEF_-123',
    ],
    [
      'https://vimeo.com/42/abc123def0',
      { playerLoc: 'https://player.vimeo.com/video/42?h=abc123def0' },
      'https://vimeo.com/42/abc123def0',
    ],
    [
      'https://dai.ly/x8abc',
      { playerLoc: 'https://geo.dailymotion.com/player.html?video=x8abc' },
      'https://www.dailymotion.com/video/x8abc',
    ],
    [
      'https://home.wistia.com/medias/e4a27b971d',
      { playerLoc: 'https://fast.wistia.net/embed/iframe/e4a27b971d' },
      'https://fast.wistia.com/embed/iframe/e4a27b971d',
    ],
    [
      `https://player.mediadelivery.net/play/759/${GUID}`,
      { playerLoc: `https://player.mediadelivery.net/embed/759/${GUID}` },
      `https://iframe.mediadelivery.net/embed/759/${GUID}`,
    ],
  ])('%s keeps what follows from it when the video is private', async (link, fields, asked) => {
    expect(await describeIt(link, { status: 404 })).toEqual({
      provider: expect.any(String),
      fields,
      failure: 'private',
    });
    expect(allowed.requests.map(({ query }) => query.get('url'))).toEqual([asked]);
  });

  test.each([
    [
      'https://stream.mux.com/Ab01.m3u8',
      {
        playerLoc: 'https://player.mux.com/Ab01',
        contentLoc: 'https://stream.mux.com/Ab01.m3u8',
        thumbnailLoc: 'https://image.mux.com/Ab01/thumbnail.jpg',
      },
    ],
    [
      `${cloudflare}/watch`,
      {
        playerLoc: `${cloudflare}/iframe`,
        contentLoc: `${cloudflare}/manifest/video.m3u8`,
        thumbnailLoc: `${cloudflare}/thumbnails/thumbnail.jpg`,
      },
    ],
    [
      `https://vz-1.b-cdn.net/${GUID}/playlist.m3u8`,
      {
        contentLoc: `https://vz-1.b-cdn.net/${GUID}/playlist.m3u8`,
        thumbnailLoc: `https://vz-1.b-cdn.net/${GUID}/thumbnail.jpg`,
      },
    ],
    [
      'https://cdn.example.com/a.MOV?v=1',
      { contentLoc: 'https://cdn.example.com/a.MOV?v=1', mimeType: 'video/quicktime' },
    ],
  ])('%s needs no network', async (link, fields) => {
    expect([(await describeIt(link)).fields, allowed.requests]).toEqual([fields, []]);
  });

  test.each([
    [
      '<div><iframe width="640" src="//www.youtube.com/embed/abcDEF_-123?a=1&amp;b=2"></iframe></div>',
      { ...youtube, playerLoc: `${youtube.playerLoc}?a=1&b=2` },
    ],
    ['//www.youtube.com/embed/abcDEF_-123', youtube],
    ["<iframe src='https://player.example.com/7'>", { playerLoc: 'https://player.example.com/7' }],
    [
      '<video controls><source src="/uploads/a.webm"></video>',
      { contentLoc: '/uploads/a.webm', mimeType: 'video/webm' },
    ],
    [
      'https://www.dropbox.com/s/x1/reel.mp4?dl=0',
      { contentLoc: 'https://www.dropbox.com/s/x1/reel.mp4?raw=1', mimeType: 'video/mp4' },
    ],
    [
      'https://stream.mux.com/Ab01.m3u8?token=a.b.c',
      {
        contentLoc: 'https://stream.mux.com/Ab01.m3u8?token=a.b.c',
        mimeType: 'application/vnd.apple.mpegurl',
      },
    ],
    [
      'https://player.mux.com/Ab01?playback-token=a.b.c',
      { playerLoc: 'https://player.mux.com/Ab01?playback-token=a.b.c' },
    ],
    [
      `https://video.bunnycdn.com/play/759/${GUID}?token=a&expires=1`,
      { playerLoc: `https://player.mediadelivery.net/embed/759/${GUID}?token=a&expires=1` },
    ],
    [
      'drive.google.com/file/d/1aB-c/view?usp=sharing',
      { playerLoc: 'https://drive.google.com/file/d/1aB-c/preview' },
    ],
    ['https://www.youtube.com/@example', {}],
  ])('%s gives %j', async (link, fields) => {
    expect((await describeIt(link, { status: 404 })).fields).toEqual(fields);
  });

  test("tells a video that may not be embedded from a private one, and names Dailymotion's player", async () => {
    expect((await describeIt('youtu.be/abcDEF_-123', { status: 401 })).failure).toBe(
      'notEmbeddable'
    );
    for (const [link, player] of [
      ['dai.ly/x8abc', 'xown'],
      ['geo.dailymotion.com/player/xits.html?video=x8abc', 'xits'],
    ]) {
      await describeIt(link, { status: 404 });
      expect(allowed.requests[0].query.get('player')).toBe(player);
    }
  });

  test("takes from the provider's reply what the rules accept", async () => {
    const reply = {
      title: 'Q&amp;A',
      description: 'One<br />Two',
      duration: 30_000,
      upload_date: '2024-03-05 14:30:00',
      author_name: 'Bakery',
      thumbnail_url: 'javascript:x',
    };
    expect(
      (await describeIt('https://vimeo.com/42', { body: JSON.stringify(reply) })).fields
    ).toEqual({
      playerLoc: 'https://player.vimeo.com/video/42',
      title: 'Q&A',
      description: 'One\nTwo',
      publicationDate: '2024-03-05T14:30:00.000Z',
      uploader: 'Bakery',
    });
  });

  test.each([
    ['timeout', () => {}],
    ['badReply', { body: '<html>' }],
    ['private', { body: '{"html":"<iframe>","domain_status_code":403}' }],
  ])('reports %s, and keeps what it derived', async (failure, route) => {
    const through = failure === 'timeout' ? impatient : client;
    expect(await describeIt('https://youtu.be/abcDEF_-123', route, through)).toMatchObject({
      failure,
      fields: youtube,
    });
  });
});
