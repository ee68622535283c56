const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { gzipSync } = require('node:zlib');

const { parseDate } = require('../../server/src/shared/video/dates');
const { readPath } = require('../../server/src/ingest/files/file');
const { toCandidate } = require('../../server/src/ingest/mend');
const { isRefusal } = require('../../server/src/ingest/types');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'import-test-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function read(content) {
  const file = path.join(folder, 'file');
  fs.writeFileSync(file, content);
  const candidates = [];
  for await (const found of readPath(file)) {
    if (!found.video) continue;
    const candidate = toCandidate(found.video, {});
    candidates.push({ ...candidate, isHeld: candidate.problems.some(isRefusal) });
  }
  return candidates;
}

const valuesOf = async (content) => (await read(content)).map(({ values }) => values);
const sitemap = (tags, loc = 'https://www.example.com/a/b') =>
  `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:v="http://www.google.com/schemas/sitemap-video/1.1">
  <url><v:video>${tags}</v:video><loc>${loc}</loc></url></urlset>`;
const rss = (item, channel = '') =>
  `<rss xmlns:m="http://search.yahoo.com/mrss"><channel>${channel}<item>${item}</item></channel></rss>`;

test.each([
  ['2024-03-05', '2024-03-05T00:00:00.000Z'],
  ['2024-03-05 14:30', '2024-03-05T14:30:00.000Z'],
  ['2024-03-05T14:30:15.25+05:45', '2024-03-05T08:45:15.250Z'],
  ['2020-10-15T00:00+01:00', '2020-10-14T23:00:00.000Z'],
  ['2009-11-05T19:20:30+08:00.', '2009-11-05T11:20:30.000Z'],
  ['Mon, 27 Aug 2001 16:08:56 PST', '2001-08-28T00:08:56.000Z'],
  ['Fri, 12 Nov 2016 18:19:10 -0400', '2016-11-12T22:19:10.000Z'],
  ['Fri, 04 Sep 2015 04:38:54 ', '2015-09-04T04:38:54.000Z'],
  ['March 5th, 2024 12:30 AM', '2024-03-05T00:30:00.000Z'],
  ['5-Mar-2024', '2024-03-05T00:00:00.000Z'],
  ['2024/3/5', '2024-03-05T00:00:00.000Z'],
  ['20240305', '2024-03-05T00:00:00.000Z'],
  ['25.03.2024', '2024-03-25T00:00:00.000Z'],
  ['3/25/2024 2:30 pm', '2024-03-25T14:30:00.000Z'],
  ['Mon, 10 Jul 2023 09:30:00 CEST', '2023-07-10T07:30:00.000Z'],
  ['Tue, 14 Feb 23 09:30:00 GMT', '2023-02-14T09:30:00.000Z'],
  ['1709649000', '2024-03-05T14:30:00.000Z'],
])('the date %j is %s', (text, instant) => {
  expect(parseDate(text).toISOString()).toBe(instant);
});

test.each([
  ['01/02/2024', 'day first or month first'],
  ['01.02.2024 10:00', 'day first or month first'],
  ['13/02/24', 'two digits'],
  ['2024-02-30', 'not a date'],
  ['45356', 'not a date'],
  ['5 Mar 2024 10:00 IST', 'unknown time zone'],
])('the date %j is not guessed', (text, why) => {
  expect(parseDate(text).why).toContain(why);
});

describe('CSV', () => {
  const CLEAN =
    'loc,title,viewCount,rating,live\nhttps://example.com/a,"Crème, brûlée",12345,4.5,yes\n';
  const EXPECTED = [
    {
      loc: 'https://example.com/a',
      title: 'Crème, brûlée',
      viewCount: '12345',
      rating: 4.5,
      live: true,
    },
  ];

  test.each([
    ['as it is', CLEAN],
    ['gzipped', gzipSync(CLEAN)],
    ['with a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'in UTF-16 with tabs',
      Buffer.from(
        '\ufeffloc\ttitle\tview_count\trating\tlive\nhttps://example.com/a\tCrème, brûlée\t12345\t4.5\tTRUE',
        'utf16le'
      ),
    ],
    [
      'with labels, a title and empty rows',
      'My videos;;\n\nPAGE URL; Title ;View Count;Rating;Live stream\n;;;;\nhttps://example.com/a;Crème, brûlée;12.345;4,5;Y\n\n',
    ],
    [
      'with tag names, another column and a total',
      'loc,video:title,video:view_count,video:rating,video:live,notes\nhttps://example.com/a, "Crème, brûlée","12,345",４．５,1,x\nTotal,,12345,4.5,1,\n',
    ],
  ])('%s', async (_, content) => {
    expect(await valuesOf(content)).toEqual(EXPECTED);
  });

  test('takes no encoding from a cell', async () => {
    expect(await valuesOf('title,description\nCafé,<meta charset=windows-1252>\n')).toMatchObject([
      { title: 'Café' },
    ]);
  });

  test('reads rules, tags and prices', async () => {
    const [values] = await valuesOf(
      'title,Countries,Platforms,Tags,Prices,duration\nA,"Deny: ca, mx",allow web TV,a; b,"rent 1,99 eur; subscription",1:02:05\n'
    );
    expect(values).toMatchObject({
      restriction: { relationship: 'deny', countries: ['CA', 'MX'] },
      platform: { relationship: 'allow', platforms: ['web', 'tv'] },
      tags: ['a', 'b'],
      prices: [{ type: 'rent', amount: 1.99, currency: 'EUR' }, { type: 'subscription' }],
      duration: 3725,
    });
  });

  test('reads a country by its name, but not by the name of a part', async () => {
    const [{ values, problems }] = await read(
      'title,restriction\nA,"allow UK ie, Germany, New Zealand, England"\n'
    );
    expect(values.restriction.countries).toEqual(['GB', 'IE', 'DE', 'NZ', 'ENGLAND']);
    expect(problems).toHaveLength(3);
    expect(problems[0].message).toBe('“UK” was read as GB.');
  });

  test.each([
    ['title,restriction\nA,CA MX\n', 'restriction', 'allow or deny'],
    ['title,duration\nA,5 min\n', 'duration', 'like 125 or 2:05'],
    ['title,expirationDate\nA,01/02/2030\n', 'expirationDate', 'day first'],
    ['title;prices\nA;1.200 EUR\n', 'prices', 'thousands or decimals'],
    ['title,description,category\nParis, France,A walk,\n', null, 'more cells than the header'],
    ['title,description\nA,one, two\n', null, 'more cells than the header'],
  ])('holds back %j', async (content, field, message) => {
    expect(await read(content)).toMatchObject([
      {
        isHeld: true,
        problems: [{ where: 'row 2', field, message: expect.stringContaining(message) }],
      },
    ]);
  });

  test('takes a separator at the end of every row, and quotes within text', async () => {
    expect(await read('title,description\nA 5" disk,b,\nC,"""Hi""\nthere",\n')).toMatchObject([
      { isHeld: false, values: { title: 'A 5" disk' } },
      { isHeld: false, values: { description: '"Hi"\nthere' } },
    ]);
  });

  test("gives the sheet's row, however many lines a cell has", async () => {
    expect(
      (await read('title,description\r\nA,"one\r\ntwo"\r\n\r\nB,three\r\n')).map(
        ({ where }) => where
      )
    ).toEqual(['row 2', 'row 4']);
  });
});

describe('what needs no guess is mended and reported', () => {
  test.each([
    [
      '<v:content_loc>https://youtu.be/abcDEF_-123</v:content_loc>',
      'contentLoc',
      { playerLoc: 'https://www.youtube.com/embed/abcDEF_-123' },
    ],
    ['<v:duration>PT1M34S</v:duration>', 'duration', { duration: 94 }],
    ['<v:duration>74.768</v:duration>', 'duration', { duration: 75 }],
    ['<v:duration>28801</v:duration>', 'duration', {}],
    [`<v:title>${'🎬'.repeat(101)}</v:title>`, 'title', { title: `${'🎬'.repeat(99)}…` }],
    ['<v:title>Q&amp;amp;A &amp;hellip;</v:title>', 'title', { title: 'Q&A …' }],
    [
      '<v:description><![CDATA[<p>One &amp; <b>two</b></p><script>x</script><p>Three</p>]]></v:description>',
      'description',
      { description: 'One & two\nThree' },
    ],
    [
      '<v:thumbnail_loc>../t.jpg</v:thumbnail_loc>',
      'thumbnailLoc',
      { thumbnailLoc: 'https://www.example.com/t.jpg' },
    ],
    [
      '<v:thumbnail_loc>//img.example.com/t.jpg?a&amp;amp;b</v:thumbnail_loc>',
      'thumbnailLoc',
      { thumbnailLoc: 'https://img.example.com/t.jpg?a&b' },
    ],
    [
      '<v:price currency="EUR">1,99</v:price>',
      'prices',
      { prices: [{ type: 'purchase', currency: 'EUR', amount: 1.99 }] },
    ],
  ])('%s', async (tags, field, expected) => {
    const [{ values, problems, isHeld }] = await read(sitemap(tags));
    expect(values).toEqual({ loc: 'https://www.example.com/a/b', ...expected });
    expect([isHeld, problems]).toMatchObject([false, [{ where: 'line 2', field }]]);
  });

  test('of a text that is far too long or too deep, the start is kept', async () => {
    const tags = `<v:description><![CDATA[<p>Start</p>${'<b>'.repeat(500_000)}]]></v:description>`;
    expect(await valuesOf(sitemap(tags))).toMatchObject([{ description: 'Start' }]);
  });

  test('but a rule that is far too long holds the video back', async () => {
    const tags = `<v:restriction relationship="deny">${'US '.repeat(20_000)}</v:restriction>`;
    expect(await read(sitemap(tags))).toMatchObject([
      { isHeld: true, unreadable: ['restriction'] },
    ]);
  });

  test('but text that only looks like markup stays', async () => {
    const [{ values, problems }] = await read(
      sitemap('<v:title>AT&amp;T: use &lt;b&gt; if a &lt; b</v:title>')
    );
    expect([values.title, problems]).toEqual(['AT&T: use <b> if a < b', []]);
  });
});

describe('XML', () => {
  test('is read in its declared encoding', async () => {
    const latin = Buffer.from(
      `<?xml version="1.0" encoding="ISO-8859-1"?>${sitemap('<v:title>Crème</v:title>')}`,
      'latin1'
    );
    expect(await valuesOf(latin)).toMatchObject([{ title: 'Crème' }]);
  });

  test('is matched by namespace, not by prefix', async () => {
    expect(
      await valuesOf(
        sitemap('<video:title xmlns:video="urn:other">No</video:title><v:title>Yes</v:title>')
      )
    ).toMatchObject([{ title: 'Yes' }]);
  });

  const FILE = '<enclosure url="https://example.com/a.mp4" type="video/mp4"/>';
  const deny = (code) =>
    `<m:restriction relationship="deny" type="country">${code}</m:restriction>`;

  test.each([
    [deny('us') + deny('de'), { values: { restriction: { countries: ['US', 'DE'] } } }],
    [
      '<dcterms:valid>End=2020-01-01</dcterms:valid>',
      { values: { expirationDate: '2020-01-01T00:00:00.000Z' } },
    ],
    ['<dcterms:valid>2019-01-01/2020-01-01</dcterms:valid>', { unreadable: ['expirationDate'] }],
    ['<m:status state="deleted"/>', { withdrawn: 'deleted' }],
    [
      '<m:content url="https://example.com/photo?w=800" height="450"/>',
      { values: { contentLoc: 'https://example.com/a.mp4' } },
    ],
    [
      '<m:content url="https://example.com/1.mp4"/><m:content url="https://example.com/2.mp4"/>',
      { problems: [{ field: null }] },
    ],
  ])('loses nothing silently of %s', async (tags, expected) => {
    expect(await read(rss(FILE + tags))).toMatchObject([expected]);
  });

  test('gives the default rendition of a group, the deepest title, and the rules of the channel', async () => {
    const group = `<title>Item</title><m:group><m:title>Group</m:title><m:content url="https://example.com/a.mp3"/>
      <m:content url="https://example.com/big.mp4" height="1080"/><m:content url="https://example.com/usual.mp4" isDefault="true"/></m:group>
      <m:community><m:starRating average="7" max="10"/></m:community>`;
    expect(
      await valuesOf(
        rss(
          group,
          '<title>Channel</title><m:restriction relationship="deny" type="country">us</m:restriction>'
        )
      )
    ).toEqual([
      {
        title: 'Group',
        contentLoc: 'https://example.com/usual.mp4',
        rating: 3.5,
        restriction: { relationship: 'deny', countries: ['US'] },
      },
    ]);
  });
});

test.each([
  ['an empty file', ' \n', 'is empty'],
  ['a web page', '<!doctype html><html><body>', 'a web page'],
  ['JSON', '[{"title": "a", "loc": "b"}]', 'header row'],
  ['a workbook', Buffer.from('504b030414000600', 'hex'), 'workbook'],
  ['XML cut short', sitemap('<v:title>A</v:title>').slice(0, -20), 'cut short'],
  ['gzip cut short', gzipSync(sitemap('')).subarray(0, 40), 'cut short'],
  ['CSV cut short in a quote', 'loc,title\nhttps://example.com/a,"A', 'cut short'],
  ['CSV cut short in a row', 'loc,title,description\nhttps://example.com/a,A', 'cut short'],
  [
    'CSV in another encoding',
    Buffer.from('loc,title\nhttps://example.com/a,Crème\n', 'latin1'),
    'row 2: the file is not in UTF-8',
  ],
  [
    'a quote that swallows rows',
    'loc,title\n/a,"Open\n/b,B\n/c,"C"\n',
    'from row 2 on, a quote is never closed',
  ],
  [
    'a late rule for the channel',
    '<rss><channel><item/><media:rating>adult</media:rating></channel></rss>',
    'above the items',
  ],
  ['a column given twice', 'loc,Page URL,title\n', 'mean the same'],
  ['a bare ampersand', sitemap('<v:title>Q & A</v:title>'), /line 2.*&amp;/],
  [
    'an outside entity',
    `<!DOCTYPE urlset [<!ENTITY x SYSTEM "file://${__filename}">]>${sitemap('<v:title>&x;</v:title>')}`,
    'not well-formed',
  ],
  [
    'a row of 199 million commas',
    Buffer.concat([
      gzipSync('loc,title\n'),
      ...Array(190).fill(gzipSync(Buffer.alloc(2 ** 20, ','))),
    ]),
    'a row is over 1 MB',
  ],
  ['a row of more cells than a sheet has', `loc,title\n${','.repeat(20_000)}\n`, 'row 2 has over'],
  ['an endless tag', `<rss ${'a="" '.repeat(100_000)}/>`, 'one tag is over'],
  ['nesting of 65', `<urlset>${'<a>'.repeat(64)}`, 'nested more than 64'],
  [
    'a gzip bomb',
    Buffer.concat(Array(201).fill(gzipSync(Buffer.alloc(2 ** 20, ' ')))),
    'over 200 MB',
  ],
])('%s is refused, naming the cause', async (_, content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});
