const path = require('node:path');

const { fetchXml } = require('../support/feeds');
const { drafts, importPath } = require('../support/import');
const { useStrapi } = require('../support/strapi');
const CASES = require('./fixtures/imports.json');

/* Model-written files, each with one trait of feeds and sheets in the wild, and their results. */

const app = useStrapi({ settings: { siteUrl: 'https://www.example.com' } });

test.each(Object.entries(CASES))('%s', async (name, expected) => {
  const { videos, listed, problemField, refusal, mrssMustNotMatch } = expected;
  const importing = importPath(app, path.join(__dirname, 'fixtures/imports', name), {
    publish: true,
  });
  if (refusal) return expect(importing).rejects.toThrow(new RegExp(refusal));

  const { problems } = await importing;
  const sitemap = await fetchXml(app, '/video-sitemap.xml');
  const live = (await drafts(app, { status: 'published' })).map(({ documentId }) => documentId);
  const stored = (await drafts(app)).map((draft) => ({
    ...draft,
    fileSize: Number(draft.fileSize),
    viewCount: Number(draft.viewCount),
    published: live.includes(draft.documentId),
    sitemapPlayer: sitemap.values('video:player_loc')[0],
  }));
  if (videos) expect(stored).toMatchObject(videos);
  if (listed !== undefined) expect(sitemap.values('video:title')).toHaveLength(listed);
  if (problemField) expect(problems.map(({ field }) => field)).toContain(problemField);
  if (mrssMustNotMatch) {
    expect((await fetchXml(app, '/video-mrss.xml')).text).not.toMatch(mrssMustNotMatch);
  }
});
