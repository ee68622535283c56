const { CLIENT } = require('../support/database');
const { crawlSitemap, fetchXml, nextOf, settledBuilds } = require('../support/feeds');
const { useStrapi } = require('../support/strapi');
const { act, seed } = require('../support/videos');

const app = useStrapi({ keep: true, settings: { feeds: { rare: { tag: 'rare' } } } });

beforeAll(async () => {
  await seed(app, 20_000, { vary: (n) => ({ tags: n % 500 ? [] : ['rare'] }) });
  await settledBuilds(app);
  const analyse = {
    postgres: 'vacuum analyze video_sitemap_videos',
    mysql: 'analyze table video_sitemap_videos',
  }[CLIENT];
  if (analyse) {
    await app.run(({ strapi }, sql) => strapi.db.connection.raw(sql).then(() => {}), analyse);
  }
});

/** The plan of each read of the video table that `work` causes. */
async function plansOf(work) {
  await app.run(({ strapi }) => {
    globalThis.seen = [];
    strapi.db.connection.on('query', (globalThis.note = (query) => globalThis.seen.push(query)));
  });
  await work();
  await settledBuilds(app);
  return app.run(async ({ strapi }, client) => {
    strapi.db.connection.off('query', globalThis.note);
    const plans = [];
    for (const { sql, bindings } of globalThis.seen.filter(({ sql }) =>
      /^select.*video_sitemap_videos/s.test(sql)
    )) {
      const explain = client === 'sqlite' ? 'explain query plan' : 'explain';
      const result = await strapi.db.connection.raw(
        `${explain} ${sql.replace(/\$\d+/g, '?')}`,
        bindings
      );
      const steps = {
        sqlite: () => result.map(({ detail }) => detail),
        postgres: () => result.rows.map((row) => row['QUERY PLAN']),
        mysql: () => result[0].map(({ table, type, key }) => `${table} ${type} ${key}`),
      };
      plans.push({
        sql: sql.replace(/^select .*? from/s, 'select … from'),
        plan: steps[client]().join('\n'),
      });
    }
    return plans;
  }, CLIENT);
}

const READS_EVERYTHING =
  /SCAN (?:video_sitemap_videos|t0)|Seq Scan on video_sitemap_videos|^(?:video_sitemap_videos|t0) (?:ALL|index) /m;

test.each([
  ['the index and its files', () => crawlSitemap(app)],
  ['mRSS pages', async () => fetchXml(app, nextOf(await fetchXml(app, '/video-mrss.xml')))],
  [
    'a named feed',
    () =>
      Promise.all([
        fetchXml(app, '/video-rare-sitemap.xml'),
        fetchXml(app, '/video-rare-mrss.xml'),
      ]),
  ],
  ['JSON-LD', () => app.get('/api/video-sitemap/json-ld?page=/watch/v7')],
  ['a publish and what follows it', () => act(app, 'publish', { documentId: 'doc7' })],
  ['the feeds page', () => app.admin('GET', '/video-sitemap/overview')],
])('no query for %s reads the whole table', async (_, work) => {
  const plans = await plansOf(work);
  expect(plans.length).toBeGreaterThan(0);
  expect(plans.filter(({ plan }) => READS_EVERYTHING.test(plan))).toEqual([]);
});

test('a named feed is read from indexes of its own, where the database has partial ones', async () => {
  const plans = await plansOf(() =>
    Promise.all(['sitemap', 'mrss'].map((format) => app.get(`/video-rare-${format}.xml`)))
  );
  expect(plans.map(({ plan }) => plan.includes('video_sitemap_feed_'))).toEqual(
    plans.map(() => CLIENT !== 'mysql')
  );
});
