const { settledBuilds } = require('../support/feeds');
const { createProject } = require('../support/strapi');
const { grow } = require('./catalogue');
const { get, mean, median } = require('./measure');
const { number, table } = require('./report');

const SIZE = Number(process.env.BENCH_SIZES?.split(',').at(-1) ?? 1_000_000);
const TAKEN_DOWN = 5000;
const auth = { user: 'partner', password: 'secret' };
const settings = {
  feeds: { partner: { country: 'DE', download: true, order: 'modified', takedownDays: 30, auth } },
};
const authorization = `Basic ${btoa(`${auth.user}:${auth.password}`)}`;

/** Wall times of one feed, by step. */
async function timeFeed(app, stem, firstDocument) {
  const fetch = (path, headers, status) =>
    get(app, path, { headers: { authorization, ...headers } }, status);
  const linkIn = async (path, pattern) => new URL(pattern.exec((await fetch(path)).text)[1]);
  const first = `${stem}-mrss.xml`;
  let deep = first;
  for (let page = 0; page < 100; page++) {
    deep = first + (await linkIn(deep, /rel="next" href="([^"]+)/)).search;
  }
  const files = [
    ...(await fetch(`${stem}-sitemap.xml`)).text.matchAll(/\/video-[^<]+\.xml/g),
  ].flat();
  // Another Host makes the page be built again.
  const build = (path) => mean(app, 30, (n) => fetch(path, { host: `h${n}.example` }));
  async function notModified(path) {
    const { etag } = (await fetch(path)).headers;
    return mean(app, 200, () => fetch(path, { 'if-none-match': etag }, 304));
  }
  async function publishThenFetch(n) {
    const { title } = await app.run(
      ({ videos }, documentId) =>
        videos.update({
          documentId,
          status: 'published',
          data: { title: `Edited ${Math.random()}`, publicationDate: new Date() },
        }),
      `doc${firstDocument + 4 * n}`
    );
    if (!(await fetch(first)).text.includes(title)) throw new Error('The page is stale.');
  }
  return {
    'First mRSS page, built': await build(first),
    'The 101st page, built': await build(deep),
    '304 of mRSS': await notModified(first),
    'Publish, then fetch mRSS': await median(app, 21, publishThenFetch, 500),
    'A sitemap file, built, per 1,000 videos': await buildFiles(app, fetch, files),
  };
}

async function buildFiles(app, fetch, files) {
  let videos = 0;
  const { wall } = await mean(app, 20, async (n) => {
    videos += (await fetch(files[files.length - 1 - n])).text.split('<video:video>').length - 1;
  });
  return { wall: (1000 * 40 * wall) / videos };
}

async function timeBoth(databaseUrl) {
  const project = await createProject({ databaseUrl });
  try {
    const seeder = await project.start();
    for (let from = 0; from < SIZE; from += 250_000) {
      await grow(seeder, 'ordinary', from, Math.min(from + 250_000, SIZE));
    }
    await seeder.kill();
    // With no cache on disk, so that a file is built when it is timed.
    const app = await project.start({ settings: { ...settings, cache: { maxMegabytes: 0 } } });
    await settledBuilds(app);
    await app.run(
      ({ rows }, count) =>
        rows.deleteMany({
          where: { documentId: Array.from({ length: count }, (_, n) => `doc${1001 + 2 * n}`) },
        }),
      TAKEN_DOWN
    );
    await settledBuilds(app);
    return [await timeFeed(app, '/video', 1), await timeFeed(app, '/video-partner', 2)];
  } finally {
    await project.remove();
  }
}

async function benchPartners(databases) {
  const results = [];
  for (const url of Object.values(databases)) results.push(await timeBoth(url));
  const cell = (main, partner) =>
    `${number(partner.wall)} against ${number(main.wall)}, ${(partner.wall / main.wall).toFixed(2)}x`;
  return table(
    ['', ...Object.keys(databases)],
    Object.keys(results[0][0]).map((name) => [
      name,
      ...results.map(([main, partner]) => cell(main[name], partner[name])),
    ])
  );
}

module.exports = { benchPartners };
