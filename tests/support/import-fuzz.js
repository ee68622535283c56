// Reads and mends seeded, hostile files of two sizes, and prints what each took. Run it under a heap cap.
const fs = require('node:fs');
const Module = require('node:module');
const os = require('node:os');
const path = require('node:path');

const { transformFileSync } = require('@swc/core');
const fc = require('fast-check');

Module._extensions['.ts'] = (module, file) =>
  module._compile(
    transformFileSync(file, { jsc: { target: 'es2022' }, module: { type: 'commonjs' } }).code,
    file
  );

const { readPath } = require('../../server/src/ingest/files/file');
const { toCandidate } = require('../../server/src/ingest/mend');
const { checkVideo, FIELD_NAMES, SITEMAP_ORDER } = require('../../server/src/shared');

const PIECES = [
  ...['<b>', '</p>', '<svg>', '</b>', '<a b=', '<!--', '&amp;', '&#', '<', '>'],
  ...[',', ';', '|', '"', '""', ' ', '\n', '\t', '.', '/', '?', '&', '=', '#', '%', ':'],
  ...['1', '1,', '000 ', 'a', 'a.', 'é', '[', '{"a":', 'allow ', 'start=', 'P1', 'EUR '],
];
const STARTS = [
  '',
  '</p>',
  'https://',
  'https://www.youtube.com/watch?',
  'https://vimeo.com/1',
  'deny ',
];
const MRSS_TAGS = [
  'title',
  'description',
  'link',
  'pubDate',
  'dcterms:valid',
  'media:keywords',
  'media:restriction',
  'media:price',
];

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const tagOf = (field) =>
  `video:${field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)}`;
const within = (tag, text) => `<${tag}>${text}</${tag}>`;
const item = (markup) => within('item', `<enclosure url="https://example.com/a.mp4"/>${markup}`);
const rss = (markup) => within('rss', within('channel', markup));
const urlset = (markup) =>
  within('urlset', within('url', `${markup}<loc>https://example.com/a</loc>`));

/** Each puts `text` in the place that `pick` chooses from a list. */
const PLACES = {
  cell: (text, pick) =>
    `width,${pick(FIELD_NAMES.filter((name) => name !== 'width'))}\n1,"${text.replaceAll('"', '""')}"\n`,
  sitemap: (text, pick) =>
    urlset(within('video:video', within(tagOf(pick(SITEMAP_ORDER)), escaped(text)))),
  feed: (text, pick) => rss(item(within(pick(MRSS_TAGS), escaped(text)))),
  rawCsv: (text) => `loc,title\n${text}`,
  rawXml: (text) => rss(text),
};

const many = (text, bytes) => text.repeat(Math.ceil(bytes / text.length));
const numbered = (make, bytes) => Array.from({ length: bytes / 16 }, (_, n) => make(n)).join('');

/** Shapes that have been slow, or that could be. */
const SHAPES = {
  unclosedTags: (size) => rss(item(within('description', escaped(`</p>${many('<b>', size)}`)))),
  commas: (size) => `loc,title\n${many(',', size)}`,
  wideHeader: (size) => `${many(',', 16_000)}loc,title\n${many('x\n', size / 8)}`,
  pageLast: (size) => urlset(many('<video:video/>', size)),
  attributes: (size) => `<rss ${numbered((n) => `a${n}="" `, size)}/>`,
  namespaces: (size) => rss(numbered((n) => `<a xmlns="u${n}"/>`, size)),
  comments: (size) => rss(item(within('title', many('a<!---->', size)))),
  channelRule: (size) =>
    rss(within('media:restriction', many('us ', size / 2)) + many(item(''), size / 2)),
  channelLink: (size) =>
    rss(
      within('link', `https://a.example/${many('a/', size / 2)}`) +
        many(item('<link>a</link>'), size / 2)
    ),
  groups: (size) =>
    rss(item(many('<media:group><media:content url="a.mp4"/></media:group>', size))),
};

const random = fc.record({
  place: fc.constantFrom(...Object.keys(PLACES)),
  choice: fc.nat(),
  start: fc.constantFrom(...STARTS),
  unit: fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 3 }),
});

async function costOf(file, content) {
  fs.writeFileSync(file, content);
  const before = process.cpuUsage();
  let error;
  try {
    for await (const { video } of readPath(file)) {
      if (video) checkVideo(toCandidate(video, {}).values, {});
    }
  } catch (thrown) {
    if (thrown.name !== 'ValidationError') error = thrown.stack;
  }
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000, error };
}

async function main(runs, seed) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'import-fuzz-'));
  const cases = Object.entries(SHAPES).map(([name, make]) => ({ name, make, size: 1_500_000 }));
  for (const [n, one] of fc.sample(random, { seed, numRuns: runs, unbiased: true }).entries()) {
    const pick = (list) => list[one.choice % list.length];
    const make = (size) => PLACES[one.place](one.start + many(one.unit, size), pick);
    // Just under each limit on a value, where the most is parsed, and far over it.
    cases.push({ name: JSON.stringify(one), make, size: [32_000, 99_000, 400_000][n % 3] });
  }
  const results = [];
  for (const { name, make, size } of cases) {
    const small = await costOf(path.join(folder, 'file'), make(size / 8));
    const large = await costOf(path.join(folder, 'file'), make(size));
    results.push({ name, small: small.ms, large: large.ms, error: small.error ?? large.error });
  }
  fs.rmSync(folder, { recursive: true });
  console.log(JSON.stringify(results));
}

main(...process.argv.slice(2).map(Number));
