const fc = require('fast-check');
const {
  COUNTRIES,
  COUNTRY_PRESETS,
  CONTINENTS,
} = require('../../server/src/shared/video/countries');
const { parseDuration, toClock, toIsoDuration } = require('../../server/src/shared/video/duration');
const { messageOf } = require('../../server/src/shared/video/messages');
const { checkVideo } = require('../../server/src/shared/rules/check');
const { warningsOf } = require('../../server/src/shared/rules/warnings');
const { EVERY_FIELD, video } = require('../support/videos');

const BASES = { siteUrl: 'https://www.example.com', mediaUrl: 'https://cms.example.com/cms' };
const check = (fields, bases = BASES) => checkVideo(video('a', fields), bases);
const PAGE = video('a').loc;
const countries = (relationship, ...countries) => ({ relationship, countries });
const platforms = (relationship, ...platforms) => ({ relationship, platforms });
const tags = (count) => Array.from({ length: count }, (_, n) => `t${n}`);

test('a video with every field passes', () => {
  expect(checkVideo(EVERY_FIELD, {}).problems).toEqual([]);
});

test.each([
  ['title', `  ${'🎬'.repeat(100)}\u0001 `, '🎬'.repeat(100)],
  ['title', 'a\ud800b\ufffe\u000b', 'ab'],
  ['uploader', '   ', undefined],
  ['loc', ' https://www.example.com/a b#top ', 'https://www.example.com/a%20b'],
  ['loc', 'https://bücher.example.com', 'https://xn--bcher-kva.example.com/'],
  ['loc', 'https://www.example.com/%zz%2F%2', 'https://www.example.com/%25zz%2F%252'],
  [
    'loc',
    'https://www.example.com/a[1]|?b[]={c}',
    'https://www.example.com/a%5B1%5D%7C?b%5B%5D=%7Bc%7D',
  ],
  ['loc', 'http://[2001:db8::1]:8080/a', 'http://[2001:db8::1]:8080/a'],
  ['loc', '/watch/7?x=1', 'https://www.example.com/watch/7?x=1'],
  ['thumbnailLoc', '/uploads/a.jpg', 'https://cms.example.com/cms/uploads/a.jpg'],
  ['contentLoc', 'ftp://files.example.com/a.mp4', 'ftp://files.example.com/a.mp4'],
  [
    'contentLoc',
    'https://player.vimeo.com/external/1.hd.mp4',
    'https://player.vimeo.com/external/1.hd.mp4',
  ],
  [
    'contentLoc',
    'https://cdn.example.com/a.mp4?from=a.html',
    'https://cdn.example.com/a.mp4?from=a.html',
  ],
  ['playerLoc', '/embed/7#t=5', 'https://www.example.com/embed/7#t=5'],
  [
    'playerLoc',
    'https://m.youtube.com/watch?app=desktop&v=abcDEF_-123',
    'https://www.youtube.com/embed/abcDEF_-123',
  ],
  ['playerLoc', 'https://youtu.be/abcDEF_-123?t=4', 'https://www.youtube.com/embed/abcDEF_-123'],
  [
    'playerLoc',
    'https://youtube.com/live/abcDEF_-123',
    'https://www.youtube.com/embed/abcDEF_-123',
  ],
  [
    'playerLoc',
    'https://www.youtube-nocookie.com/embed/abc?rel=0',
    'https://www.youtube-nocookie.com/embed/abc?rel=0',
  ],
  [
    'playerLoc',
    'https://vimeo.com/channels/staff/42?share=copy',
    'https://player.vimeo.com/video/42',
  ],
  ['playerLoc', 'https://vimeo.com/42?h=abc123', 'https://player.vimeo.com/video/42?h=abc123'],
  ['playerLoc', 'https://notyoutube.com/watch?v=abc', 'https://notyoutube.com/watch?v=abc'],
  ['viewCount', '5000000000', 5e9],
  ['restriction', countries('Deny', ' ca', 'CA', 'mx'), countries('deny', 'CA', 'MX')],
  ['restriction', countries('deny'), undefined],
  ['platform', platforms('deny'), undefined],
  ['platform', platforms('allow', 'TV', 'tv'), platforms('allow', 'tv')],
  ['tags', [...tags(32), ' t1 ', '', '\u0001'], tags(32)],
  ['prices', [{ type: 'subscription' }], [{ type: 'subscription' }]],
  [
    'prices',
    [{ type: 'rent', currency: 'eur', amount: '2.5' }],
    [{ type: 'rent', currency: 'EUR', amount: 2.5 }],
  ],
  ['mimeType', '', 'video/mp4'],
])('%s %j reads as %j', (field, typed, expected) => {
  const verdict = check({ [field]: typed });
  expect([verdict.problems, verdict.video[field]]).toEqual([[], expected]);
});

test.each([
  ['title', '\u200b\u00a0\ufeff', 'required'],
  ['title', '🎬'.repeat(101), 'tooLong'],
  ['uploader', 'x'.repeat(256), 'tooLong'],
  ['category', 'x'.repeat(257), 'tooLong'],
  ['loc', 'www.example.com/a', 'notUrl'],
  ['loc', '//www.example.com/a', 'notUrl'],
  ['loc', '/\\other.example/a', 'notUrl'],
  ['loc', 'https:///a', 'notUrl'],
  ['loc', 'https://a"b.example/', 'notUrl'],
  ['loc', 'http://a.b', 'urlTooShort'],
  ['loc', 'ftp://www.example.com/a', 'urlScheme'],
  ['loc', 'https://me:secret@www.example.com/', 'urlCredentials'],
  ['loc', `https://www.example.com/${'é'.repeat(400)}`, 'urlTooLong'],
  ['thumbnailLoc', 'data:image/png;base64,AAAA', 'notUrl'],
  ['contentLoc', 'rtsp://cam.example.com/a', 'urlScheme'],
  ['contentLoc', `${PAGE}#video`, 'sameAsPage'],
  ['contentLoc', 'https://cdn.example.com/a.HTML?x=1', 'fileIsPage'],
  ['contentLoc', 'https://youtu.be/abc', 'fileIsPage'],
  ['contentLoc', 'https://www.youtube.com/embed/abc', 'fileIsPage'],
  ['contentLoc', 'https://player.vimeo.com/video/42', 'fileIsPage'],
  ['contentLoc', 'https://cdn.example.com/a.swf', 'fileIsFlash'],
  ['contentLoc', ' ', 'noMedia'],
  ['playerLoc', '/watch/a', 'sameAsPage'],
  ['duration', 1.5, 'notDuration'],
  ['duration', -1, 'notDuration'],
  ['rating', -0.1, 'notRating'],
  ['viewCount', -1, 'notWhole'],
  ['fileSize', 0, 'notWhole'],
  ['live', 'perhaps', 'notBoolean'],
  ['publicationDate', '01/02/2024', 'notDate'],
  ['publicationDate', '2035-02-30', 'notDate'],
  ['mimeType', 'mp4', 'notMimeType'],
  ['mimeType', 'text/html', 'notMimeType'],
  ['restriction', countries('allow', 'USA', 'EU', 'XK'), 'unknownCountry'],
  ['restriction', { countries: ['US'] }, 'notRule'],
  ['platform', platforms('allow'), 'noPlatform'],
  ['platform', platforms('deny', 'watch'), 'unknownPlatform'],
  ['uploaderInfo', 'https://www.example.com/me', 'needsUploader'],
  ['tags', ['x'.repeat(257)], 'tagTooLong'],
  ['tags', [1], 'notTags'],
  ['prices', [{ type: 'rent', currency: 'EUR' }], 'priceAmount'],
  ['prices', [{ type: 'rent', currency: 'EUR', amount: 0 }], 'priceAmount'],
  ['prices', [{ type: 'subscription', amount: 5 }], 'priceCurrency'],
  ['prices', [{ type: 'rent', currency: 'ABC', amount: 5 }], 'priceCurrency'],
  ['prices', [{ type: 'gift', currency: 'EUR', amount: 5 }], 'priceType'],
])('%s %j is refused as %s', (field, typed, code) => {
  const { problems } = check({ [field]: typed });
  expect(problems).toMatchObject([{ field, code }]);
  expect(messageOf(problems[0])).not.toMatch(/undefined|[{}]/);
});

test.each([
  ['https://www.example.co.uk/a', 'https://people.example.co.uk/me', true],
  ['https://www.example.co.uk/a', 'https://example.co.uk/me', true],
  ['https://www.example.co.uk/a', 'https://other.co.uk/me', false],
  ['https://example.com/a', 'https://notexample.com/me', false],
  ['https://one.github.io/a', 'https://two.github.io/me', false],
])('on %s, the uploader page %s passes: %s', (loc, uploaderInfo, valid) => {
  expect(check({ loc, uploader: 'Bakery', uploaderInfo }).valid).toBe(valid);
});

test('a video may not expire at the instant that it is published', () => {
  const date = '2030-01-01T00:00:00Z';
  expect(check({ publicationDate: date, expirationDate: date }).problems).toMatchObject([
    { code: 'expiresFirst' },
  ]);
});

test.each([
  [{}, []],
  [{ expirationDate: '2001-01-01T00:00:00Z' }, ['expired']],
  [{ publicationDate: '2091-01-01T00:00:00Z' }, ['scheduled']],
  [{ contentLoc: 'https://cdn.example.com/a.mp4?X-Amz-Expires=60' }, ['signedUrl']],
  [{ playerLoc: 'https://vimeo.com/42/abc123def0' }, ['unlisted']],
  [{ contentLoc: 'https://cdn.example.com/a.flv' }, ['unlistedFileType']],
  [{ thumbnailLoc: 'http://localhost:1337/a.jpg' }, ['privateHost']],
  [{ thumbnailLoc: 'http://192.168.1.4/a.jpg' }, ['privateHost']],
  [{ thumbnailLoc: 'http://[::1]/a.jpg' }, ['privateHost']],
  [{ restriction: countries('deny', ...COUNTRIES) }, ['everyCountryDenied']],
])('%j passes with the warnings %j', (fields, codes) => {
  const verdict = check(fields);
  expect([verdict.valid, warningsOf(verdict.video, Date.now()).map(({ code }) => code)]).toEqual([
    true,
    codes,
  ]);
});

test('there are 249 countries, each on one continent and known to Intl', () => {
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  expect([COUNTRIES.size, Object.values(CONTINENTS).flat().length]).toEqual([249, 249]);
  expect(
    [...COUNTRIES].filter(
      (code) => !names.of(code) || new Intl.Locale(`und-${code}`).region !== code
    )
  ).toEqual([]);
  expect([COUNTRY_PRESETS.eu.length, COUNTRY_PRESETS.eea.length]).toEqual([27, 30]);
});

test.each([
  ['125', 125],
  ['2:05', 125],
  ['90:00', 5400],
  ['1:02:05', 3725],
  ['pt2m5s', 125],
  ['P0DT1H', 3600],
  ['2:5', NaN],
  ['1:75:00', NaN],
  ['PT', NaN],
  ['', NaN],
])('the duration %j is %d seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test('durations are written as a clock and in ISO 8601', () => {
  expect([94, 3600, 3725].map(toClock)).toEqual(['1:34', '1:00:00', '1:02:05']);
  expect([94, 3600, 3725].map(toIsoDuration)).toEqual(['PT1M34S', 'PT1H', 'PT1H2M5S']);
});

test('a URL resolves alike whether or not it is plain enough to skip the parser', () => {
  const { resolveUrl } = require('../../server/src/shared');
  const parts = (...choices) =>
    fc.array(fc.constantFrom(...choices), { maxLength: 6 }).map((all) => all.join(''));
  fc.assert(
    fc.property(
      parts('a', '1', '.', '.', '-', 'xn--', '0x', 'com'),
      parts('/', '/', '.', 'b', '~', '?', '=', '&', '_'),
      (host, rest) => {
        // A capital in the scheme sends it through the parser.
        const [plain, parsed] = ['https', 'Https'].map((scheme) =>
          resolveUrl(`${scheme}://${host}/${rest}`, 'siteUrl', {})
        );
        expect(plain).toEqual(parsed);
      }
    ),
    { seed: 1, numRuns: 5000 }
  );
});
