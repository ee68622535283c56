const { crawlSitemap, fetchXml, listedTitles } = require('../support/feeds');
const { drafts, importContent, importPath } = require('../support/import');
const {
  describeWithReference,
  readReference,
  referencePath,
  schemaErrors,
} = require('../support/reference');
const { useStrapi } = require('../support/strapi');

describeWithReference('files that others have published', () => {
  const [header, ...lines] = readReference('real/SOURCES.tsv')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  const sources = lines.map((cells) =>
    Object.fromEntries(header.map((name, at) => [name, cells[at]]))
  );

  const app = useStrapi({ settings: { siteUrl: 'https://www.example.com' } });
  const importReal = (file, more) =>
    importPath(app, referencePath(`real/${file}`), { publish: true, ...more });

  test.each(sources)('$file gives $videos videos', async ({ file, kind, videos }) => {
    if (kind === 'sitemap-index') return expect(importReal(file)).rejects.toThrow('sitemap index');
    const { found, published } = await importReal(file);
    expect(found).toBe(Number(videos));
    if ((await listedTitles(app)).length) {
      for (const { text } of await crawlSitemap(app)) expect(schemaErrors(text)).toBe('');
    }
    expect(await app.run(({ videos }) => videos.count({ status: 'published' }))).toBe(published);
    expect(await importReal(file)).toMatchObject({ created: 0, updated: 0, published: 0 });
  });

  test.each([
    ['sm-accrue-wp-747.xml', 747],
    ['sm-hebdenbridge-news.xml', 6],
  ])('all of %s is listed', async (file, count) => {
    await importReal(file);
    expect(await listedTitles(app)).toHaveLength(count);
  });

  test.each([
    ['atom-youtube.xml', 15],
    ['rss-vimeo-2024.xml', 10],
  ])("%s stays in drafts until it is given the user's pages", async (file, count) => {
    expect(await importReal(file)).toMatchObject({ created: count, refused: count, published: 0 });
    expect(await importReal(file, { page: '/watch/:id' })).toMatchObject({
      created: 0,
      published: count,
    });
    expect((await fetchXml(app, '/video-sitemap.xml')).values('loc')).toEqual(
      Array(count).fill(expect.stringMatching(/^https:\/\/www.example.com\/watch\/[\w-]+$/))
    );
  });

  test("Google's own examples are read, and the expired ones are not listed", async () => {
    const examples = readReference('spec/google-current.id.txt').match(
      /<\?xml[^]*?<\/(?:urlset|rss)>/g
    );
    for (const example of examples) await importContent(app, example, { publish: true });
    expect(await drafts(app, { status: 'published' })).toMatchObject([
      {
        title: 'Grilling steaks for summer',
        duration: 600,
        uploader: 'GrillyMcGrillerson',
        prices: [{ amount: 1.99 }],
      },
      { title: 'Grilling steaks for winter' },
      { playerLoc: 'https://player.vimeo.com/video/987654321' },
      { playerLoc: 'https://www.youtube.com/embed/1a2b3c4d' },
      {
        title: 'Grilling Steaks for Summer',
        live: true,
        requiresSubscription: true,
        expirationDate: '2020-10-14T23:00:00.000Z',
      },
    ]);
    expect((await fetchXml(app, '/video-sitemap.xml')).values('url')).toHaveLength(1);
    expect(await listedTitles(app)).toEqual([
      'Grilling steaks for winter',
      'John teaches cheese',
      'Lizzi is painting the wall',
    ]);
  });
});
