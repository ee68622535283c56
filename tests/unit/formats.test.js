const { gunzipSync } = require('node:zlib');

const fc = require('fast-check');

const { joinSegments, toSegment } = require('../../server/src/feeds/gzip');
const { toScriptJson, videoObject } = require('../../server/src/formats/json-ld');
const { mrssItem, mrssPage } = require('../../server/src/formats/mrss');
const { URLSET, sitemapUrl, sitemapVideo } = require('../../server/src/formats/sitemap');
const { xml } = require('../../server/src/formats/xml');
const { checkVideo } = require('../../server/src/shared/rules/check');
const { video } = require('../support/videos');
const { readXml } = require('../support/xml');

fc.configureGlobal({ seed: 1, numRuns: 500 });

const CHANNEL = {
  title: 'T',
  description: 'D',
  link: 'https://example.com',
  self: 'https://example.com/f',
};
const AWKWARD = [
  '&',
  '&amp;',
  '&nbsp;',
  '&#1;',
  ';',
  '<',
  '>',
  ']]>',
  '"',
  "'",
  '\r',
  '\n',
  '\t',
  '$&',
  '§',
  '\ue000',
];
const anyUnit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
const anyText = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD, '\0', '\u000b', '\ud83c', '🎬', 'a'), anyUnit),
  maxLength: 15,
});
const inXml = (text) =>
  [...text]
    .filter((character) =>
      /[\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u.test(character)
    )
    .join('');

function written(fields) {
  const verdict = checkVideo(video('a', fields), {});
  fc.pre(verdict.valid);
  return {
    video: verdict.video,
    sitemap: readXml(
      URLSET.head + sitemapUrl(verdict.video.loc, sitemapVideo(verdict.video)) + URLSET.tail
    ),
    mrss: readXml(mrssPage(CHANNEL, mrssItem(verdict.video, 'id', 0))),
  };
}

test('any text reads back from an element and from an attribute', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const values = readXml(xml.element('a', xml.text('b', text), { c: text }));
      expect([values('b'), values('a@c')]).toEqual([[inXml(text)], [inXml(text)]]);
    })
  );
});

test('any accepted text reads back from both feeds as typed', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const { sitemap, mrss } = written({
        title: text,
        description: text,
        uploader: text,
        tags: [text],
        category: text,
      });
      const expected = [inXml(text).trim()];
      for (const tag of ['title', 'description', 'uploader', 'tag']) {
        expect(sitemap(`video:${tag}`)).toEqual(expected);
      }
      for (const tag of ['title', 'description', 'credit', 'category']) {
        expect(mrss(`media:${tag}`)).toEqual(expected);
      }
      expect(readXml(`<html>${mrss('description')[0]}</html>`)('html')).toEqual(expected);
    })
  );
});

test('any accepted URL is an RFC 3986 URI, is encoded only once, and reads back', () => {
  const tail = fc.string({
    unit: fc.oneof(fc.constantFrom(...'%%2F?#&=/[]|^`{}\\ é<>"\'.a'), anyUnit),
    maxLength: 20,
  });
  const part = "(?:[\\w.~!$&'()*+,;=:@/?-]|%[\\da-fA-F]{2})*";
  fc.assert(
    fc.property(tail, (text) => {
      const typed = {
        loc: `https://www.example.com/${text}`,
        thumbnailLoc: `https://img.example.com/${text}`,
      };
      const { video: clean, sitemap, mrss } = written(typed);
      expect(clean.loc).toMatch(new RegExp(`^${part}$`));
      expect(clean.thumbnailLoc).toMatch(new RegExp(`^${part}(?:#${part})?$`));
      expect(checkVideo(clean, {}).video).toEqual(clean);
      expect([sitemap('loc'), mrss('link')]).toEqual([[clean.loc], [clean.loc]]);
      expect([sitemap('video:thumbnail_loc'), mrss('media:thumbnail@url')]).toEqual([
        [clean.thumbnailLoc],
        [clean.thumbnailLoc],
      ]);
    })
  );
});

test('JSON-LD reads back, and cannot close its script element', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const clean = written({ description: `</script><!--${text}` }).video;
      const json = toScriptJson(videoObject(clean, 0));
      expect([json.includes('<'), JSON.parse(json).description]).toEqual([
        false,
        clean.description,
      ]);
    })
  );
});

test('a tiny rating has no exponent', () => {
  expect(written({ rating: 1e-7 }).sitemap('video:rating')).toEqual(['0.0000001']);
});

test('a subscription is written once, with its price when it has one', () => {
  const prices = [{ type: 'subscription', currency: 'EUR', amount: 9 }];
  const { mrss } = written({ requiresSubscription: true, prices });
  expect([mrss('media:price@type'), mrss('media:price@price')]).toEqual([['subscription'], ['9']]);
});

test('a comma in a tag does not make two keywords', () => {
  expect(written({ tags: ['Paris, Texas', 'film'] }).mrss('media:keywords')).toEqual([
    'Paris Texas, film',
  ]);
});

test('segments that were compressed apart make one gzip file of their content', async () => {
  const contents = fc.array(fc.uint8Array({ maxLength: 3000, size: 'max' }), { minLength: 1 });
  const isWhole = fc.asyncProperty(contents, async (parts) => {
    const file = joinSegments(await Promise.all(parts.map((part) => toSegment(Buffer.from(part)))));
    expect(gunzipSync(file)).toEqual(Buffer.concat(parts));
  });
  await fc.assert(isWhole, { seed: 1, numRuns: 50 });
});
