const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const { videoObject } = require('../../server/src/formats/json-ld');
const { mrssItem, mrssPage } = require('../../server/src/formats/mrss');
const { URLSET, sitemapUrl, sitemapVideo } = require('../../server/src/formats/sitemap');
const { readPath } = require('../../server/src/ingest/files/file');
const { columnNamed } = require('../../server/src/ingest/files/csv-header');
const { toCandidate } = require('../../server/src/ingest/mend');
const shared = require('../../server/src/shared');
const { ROOT } = require('../support/environment');
const { EVERY_FIELD } = require('../support/videos');

/* What the compiler cannot ask of a field's module. */

const { FIELDS, FIELD_NAMES, FORM_ROWS, SITEMAP_ORDER, checkVideo, linksOf } = shared;
const { video } = checkVideo(EVERY_FIELD, {});
const CHANNEL = { title: 'T', description: 'D', link: video.loc, self: video.loc };
const FORMATS = {
  sitemap: (video) => URLSET.head + sitemapUrl(video.loc, sitemapVideo(video)) + URLSET.tail,
  mrss: (video) => mrssPage(CHANNEL, mrssItem(video, 'id', 0)),
};
// Read from other people's files, and not written.
const READ_ONLY = { sitemap: ['category', 'prices'], mrss: ['keyMoments'] };

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'fields-test-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

test("the tests' full video, and the form, have every field once", () => {
  expect(Object.keys(video).sort()).toEqual(FIELD_NAMES.toSorted());
  expect(FORM_ROWS.flat().sort()).toEqual(FIELD_NAMES.toSorted());
});

test("every field with a sitemap tag has its place in the XSD's order", () => {
  const written = FIELD_NAMES.filter((field) => FIELDS[field].sitemap?.write);
  expect(SITEMAP_ORDER.toSorted()).toEqual(written.sort());
});

test.each(Object.keys(FORMATS))(
  '%s gives back each field that says it is in it, and no other',
  async (format) => {
    const file = path.join(folder, format);
    fs.writeFileSync(file, FORMATS[format](video));
    const read = [];
    for await (const found of readPath(file)) read.push(toCandidate(found.video, {}).values);
    const carried = FIELD_NAMES.filter(
      (field) => FIELDS[field][format] && !READ_ONLY[format].includes(field)
    );
    const { video: back } = checkVideo(read[0], {});
    expect(Object.keys(read[0]).sort()).toEqual(carried.toSorted());
    expect(carried.map((field) => back[field])).toEqual(carried.map((field) => video[field]));
  }
);

describe.each(FIELD_NAMES)('%s', (field) => {
  const spec = FIELDS[field];

  test('is in JSON-LD if it says so', () => {
    const without = videoObject({ ...video, [field]: spec.required ? 'Other' : undefined }, 0);
    const isWritten = JSON.stringify(without) !== JSON.stringify(videoObject(video, 0));
    expect(isWritten || !spec.jsonLd).toBe(true);
  });

  test('has a column in a spreadsheet, whose example is valid', () => {
    const names = [field, spec.label, ...(spec.headers ?? [])];
    expect(names.map(columnNamed)).toEqual(names.map(() => field));
    const value = spec.example ? spec.fromText(spec.example) : EVERY_FIELD[field];
    expect(checkVideo({ ...EVERY_FIELD, [field]: value }, {}).problems).toEqual([]);
  });

  test('shows all its URLs to the warnings and the checks', () => {
    const urls = JSON.stringify(video[field]).match(/https?:[^"]+/g) ?? [];
    expect(linksOf({ [field]: video[field] }).map(({ url }) => url)).toEqual(urls);
  });

  test('is in the manual', () => {
    expect(fs.readFileSync(path.join(ROOT, 'docs/fields.md'), 'utf8')).toContain(`\`${field}\``);
  });
});
