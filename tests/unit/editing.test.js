const fc = require('fast-check');
const shared = require('../../server/src/shared');
const { video } = require('../support/videos');

const {
  afterFilling,
  afterTyping,
  changedRight,
  checkVideo,
  parseDate,
  readFilledFrom,
  warningsOf,
} = shared;

/** The clean value, or the code of the broken rule. */
function read(field, value, bases = {}) {
  const verdict = checkVideo(video('a', { [field]: value }), bases);
  return verdict.problems[0]?.code ?? verdict.video[field];
}

test.each([
  [
    'https://www.youtube.com/playlist?list=PL1',
    'https://www.youtube.com/embed/videoseries?list=PL1',
  ],
  [
    'https://www.youtube.com/channel/UC1/live',
    'https://www.youtube.com/embed/live_stream?channel=UC1',
  ],
  ['https://www.youtube.com/channel/UC1', 'playerIsPage'],
  ['https://www.youtube.com/@example', 'playerIsPage'],
  ['https://www.youtube.com/c/player', 'playerIsPage'],
  ['https://vimeo.com/event/12/abcdef01', 'https://vimeo.com/event/12/embed/abcdef01'],
  ['https://vimeo.com/event/12/embed', 'https://vimeo.com/event/12/embed'],
  ['https://vimeo.com/showcase/34', 'https://vimeo.com/showcase/34/embed'],
  ['https://vimeo.com/ondemand/dunes', 'playerIsPage'],
  [
    'https://www.dailymotion.com/video/x8abc',
    'https://geo.dailymotion.com/player/xown.html?video=x8abc',
  ],
  [
    'https://geo.dailymotion.com/player/xits.html?video=x8abc',
    'https://geo.dailymotion.com/player/xits.html?video=x8abc',
  ],
  ['https://www.dailymotion.com/example', 'playerIsPage'],
  ['https://home.wistia.com/medias/e4a27b971d', 'https://fast.wistia.net/embed/iframe/e4a27b971d'],
  ['https://home.wistia.com/s/abc', 'playerIsPage'],
  ['https://drive.google.com/open?id=1aB', 'https://drive.google.com/file/d/1aB/preview'],
  ['https://www.dropbox.com/s/x1/reel.mp4?dl=0', 'playerIsPage'],
])('the player %s is %s, and no file but for Dropbox', (url, player) => {
  expect(read('playerLoc', url, { dailymotionPlayer: 'xown' })).toBe(player);
  expect(read('contentLoc', url)).toBe(
    url.includes('dropbox') ? url.replace('dl=0', 'raw=1') : 'fileIsPage'
  );
});

test.each([
  ['contentLoc', 'https://fast.wistia.com/embed/medias/e4a27b971d.m3u8'],
  ['contentLoc', 'https://www.dailymotion.com/cdn/manifest/video/x8abc.m3u8'],
  ['contentLoc', 'https://www.dropbox.com/scl/fi/x1/reel.mp4?rlkey=k&dl=1'],
  ['loc', 'https://archive.example.com/2020/https://www.example.com/a'],
  ['loc', 'https://www.example.com/a?from=https://b.example.com/'],
])('%s takes %s as it is', (field, url) => expect(read(field, url)).toBe(url));

test.each([
  ['loc', 'https://www.example.com/a https://www.example.com/b', 'twoUrls'],
  ['loc', 'https://www.example.com/a,https://www.example.com/b', 'twoUrls'],
  ['thumbnailLoc', 'https://img.example.com/a.jpg\nhttps://img.example.com/b.jpg', 'twoUrls'],
  ['playerLoc', '<iframe src="https://player.example.com/7"></iframe>', 'embedCode'],
  ['viewCount', '0x10', 'notWhole'],
])('%s refuses %s', (field, value, code) => expect(read(field, value)).toBe(code));

test.each([
  [{ thumbnailWidth: 40, thumbnailHeight: 20 }, ['smallThumbnail']],
  [{ requiresSubscription: true }, ['paidFileIsPublic']],
  [{ live: true }, ['noBroadcast']],
  [{ duration: 29, keyMoments: [{ start: 0, name: 'A' }] }, ['tooShortForMoments']],
  [{ mimeType: 'image/png' }, ['notVideoType']],
  [{ playerLoc: 'https://dai.ly/x8abc' }, ['noPlayerId']],
  [{ thumbnailWidth: 60, thumbnailHeight: 30, contentLoc: 'https://cdn.example.com/a.m3u8' }, []],
])('%j warns of %j', (more, codes) => {
  expect(warningsOf(checkVideo(video('a', more), {}).video, 0).map(({ code }) => code)).toEqual(
    codes
  );
});

test.each([
  ['2027-06-01', '2027-05-31T22:00:00.000Z'],
  ['25/12/2027 6:30 PM', '2027-12-25T17:30:00.000Z'],
  ['02/20/2027 6pm', '2027-02-20T17:00:00.000Z'],
  ['2027-06-01T18:10Z', '2027-06-01T18:10:00.000Z'],
  ['03/04/2027', undefined],
  ['2027-06-01 18:10 AM', undefined],
  ['2027-06-01 18', undefined],
  ['18:10', undefined],
])('%s, typed in Berlin, is %s', (text, instant) => {
  expect(parseDate(text, 'Europe/Berlin').toISOString?.()).toBe(instant);
});

describe('what was filled in', () => {
  const FILE = '/uploads/a_0123456789.webm';
  const picked = afterFilling({}, 'contentLoc', {
    contentLoc: FILE,
    mimeType: 'video/webm',
    width: 320,
    duration: 9,
  });
  const saved = (form) => ({ ...form, filledFrom: readFilledFrom(form.filledFrom) });

  test('goes with its file, after a save too, while what was typed stays', () => {
    const form = afterTyping(saved(afterTyping(picked, 'width', 640)), 'contentLoc', '/b.mp4');
    expect(form).toMatchObject({ mimeType: null, duration: null, width: 640 });
  });

  test('stays with the same file on another host, and not with another rendition', () => {
    const folder = 'vz-1.b-cdn.net/eb1c4f77-0cda-46be-b47d-1118ad7c2ffe';
    const form = { contentLoc: `https://${folder}/playlist.m3u8`, width: 1920 };
    expect(afterTyping(form, 'contentLoc', form.contentLoc.replace('vz-1', 'vz-2')).width).toBe(
      1920
    );
    expect(afterTyping(form, 'contentLoc', `https://${folder}/play_720p.mp4`).width).toBeNull();
  });

  test('waits while the form may stay that of another video, and an accepted schedule outlives its link', () => {
    const { fillFromLink } = require('../../admin/src/panels/fill-from-link');
    const link = {
      playerLoc: 'https://player.vimeo.com/video/1',
      title: 'T',
      publicationDate: '2090-01-01T00:00:00.000Z',
    };
    const before = { playerLoc: 'https://player.vimeo.com/video/2' };
    expect(fillFromLink(before, link, {})).toEqual({ form: before, filled: 0, offers: link });
    const { form } = fillFromLink(before, link, {}, []);
    expect(afterTyping(form, 'playerLoc', '/own')).toMatchObject({
      title: null,
      publicationDate: link.publicationDate,
    });
  });

  test('comes back with the URL, and is not stored meanwhile', () => {
    const mistyped = afterTyping(
      afterTyping(picked, 'contentLoc', `${FILE}x`),
      'contentLoc',
      `${FILE}xy`
    );
    expect(JSON.stringify(saved(mistyped).filledFrom)).not.toContain('webm');
    expect(afterTyping(mistyped, 'contentLoc', FILE)).toMatchObject({
      mimeType: 'video/webm',
      width: 320,
      duration: 9,
    });
  });

  test("goes with its link, the thumbnail's size too, but not for another spelling or a later write", () => {
    const link = {
      playerLoc: 'https://player.vimeo.com/video/1',
      title: 'T',
      uploader: 'U',
      thumbnailLoc: '/t.jpg',
      thumbnailWidth: 640,
      duration: 5,
    };
    const form = { ...saved(afterFilling({}, 'playerLoc', link)), title: 'By the API' };
    expect(afterTyping(form, 'playerLoc', 'https://vimeo.com/1')).toMatchObject({ uploader: 'U' });
    expect(afterTyping(form, 'playerLoc', 'https://youtu.be/abcDEF_-123')).toMatchObject({
      title: 'By the API',
      uploader: null,
      thumbnailLoc: null,
      thumbnailWidth: null,
      duration: null,
    });
  });
});

test('showing or hiding in some countries changes those, and no other', () => {
  const codes = ['DE', 'FR', 'US', 'JP'];
  const some = fc.subarray(codes, { minLength: 1 });
  const rule = fc.option(
    fc.record({ relationship: fc.constantFrom('allow', 'deny'), countries: some })
  );
  const isShown = (own, code) =>
    !own || own.countries.includes(code) === (own.relationship === 'allow');
  fc.assert(
    fc.property(rule, fc.constantFrom('show', 'hide'), some, (before, operation, value) => {
      const after = changedRight({ field: 'restriction', operation, value }, before);
      for (const code of [...codes, 'BR']) {
        expect(isShown(after, code)).toBe(
          value.includes(code) ? operation === 'show' : isShown(before, code)
        );
      }
    }),
    { seed: 1 }
  );
});

describe('key moments and captions', () => {
  const { FIELDS, chaptersIn } = shared;
  const moments = (...starts) => starts.map((start) => ({ start, name: 'N' }));

  test('a chapter list is found among other lines, however it is written', () => {
    const text =
      'Bake with us at 5 pm.\n00:00 Intro\r\n- (1:05) Mix: the dough\n2. 02:10 - 3:00 – Rest\nBake – 1:02:03\nhttps://example.com:8080';
    expect(chaptersIn(text)).toEqual([
      { start: 0, name: 'Intro' },
      { start: 65, name: 'Mix: the dough' },
      { start: 130, name: 'Rest' },
      { start: 3723, name: 'Bake' },
    ]);
  });

  test('a cell gives them, or says how to write them', () => {
    expect(FIELDS.keyMoments.fromText('0:00 Salt; pepper; 1:05 Bake')).toEqual([
      { start: 0, name: 'Salt; pepper' },
      { start: 65, name: 'Bake' },
    ]);
    expect(FIELDS.keyMoments.fromText('0:00 Intro\nsoon Bake').why).toContain('Write it like');
    expect(FIELDS.captionTracks.fromText('en: /a.vtt;fr /b c.srt\n/c.vtt de')).toEqual([
      { language: 'en', url: '/a.vtt' },
      { language: 'fr', url: '/b c.srt' },
      { language: 'de', url: '/c.vtt' },
    ]);
  });

  test.each([
    [{ keyMoments: moments(5, 5) }, 'keyMoments momentTwice'],
    [{ keyMoments: moments(1.5) }, 'keyMoments momentStart'],
    [{ keyMoments: moments(60), duration: 60 }, 'keyMoments momentTooLate'],
    [{ keyMoments: [{ start: 0, name: ' ' }] }, 'keyMoments momentName'],
    [{ keyMoments: moments(...Array(101).keys()) }, 'keyMoments notMoments'],
    [
      { captionTracks: [{ url: 'https://a.example/a.txt', language: 'en' }] },
      'captionTracks captionFormat',
    ],
    [
      { captionTracks: [{ url: 'https://a.example/a.vtt', language: 'english' }] },
      'captionTracks captionLanguage',
    ],
    [{ captionTracks: [{ url: '/a.vtt', language: 'en' }] }, 'captionTracks urlNeedsBase'],
    [{ broadcastStart: '2030-01-01T00:00Z' }, 'broadcastEnd halfBroadcast'],
    [{ broadcastEnd: '2030-01-01T00:00Z' }, 'broadcastStart halfBroadcast'],
    [
      { broadcastStart: '2030-01-01T00:00Z', broadcastEnd: '2030-01-01T00:00Z' },
      'broadcastEnd broadcastEndsFirst',
    ],
    [{ downloadLoc: 'https://a.example/a.m3u8' }, 'downloadLoc fileIsPlaylist'],
  ])('%j breaks a rule', (more, problem) => {
    expect(
      checkVideo(video('a', more), {}).problems.map(({ field, code }) => `${field} ${code}`)
    ).toEqual([problem]);
  });
});
