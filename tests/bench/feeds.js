const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const { UID, createProject } = require('../support/strapi');
const { baselineFiles } = require('./baseline');
const { grow, ordinary } = require('./catalogue');
const { GC, crawl, get, mean, measure, median, middle } = require('./measure');
const { number, ratio, table, times } = require('./report');
const { benchRivals } = require('./rivals');

const settings = { feeds: { half: { category: 'Even' }, rare: { tag: 'rare' } } };
const [SITEMAP, MRSS] = ['/video-sitemap.xml', '/video-mrss.xml'];
const BACKGROUND_MS = 400;
const runsAt = (size) => (size > 50_000 ? 1 : 3);

const cacheOf = (project) => path.join(project.directory, '.tmp/video-sitemap');

const cachedBytes = (project, format) =>
  fs
    .readdirSync(cacheOf(project))
    .filter((name) => name.startsWith(`video-${format}`))
    .reduce((sum, name) => sum + fs.statSync(path.join(cacheOf(project), name)).size, 0);

async function publishThenFetch(app, paths, documentOf) {
  const targets = await app.run(
    ({ rows }, documentId) =>
      rows.findMany({
        select: ['documentId', 'pageHash'],
        where: { documentId, publishedAt: { $notNull: true } },
      }),
    Array.from({ length: 21 }, (_, n) => documentOf(n))
  );
  const fileOf = (hash) =>
    paths.find((file) => {
      const [, bits, prefix] = /-(\d+)-(\d+)\.xml/.exec(file) ?? [];
      return hash >> (30 - bits) === Number(prefix);
    });
  return median(
    app,
    targets.length,
    async (n) => {
      const { documentId, pageHash } = targets[n];
      const { title } = await app.run(
        ({ videos }, documentId) =>
          videos.update({
            documentId,
            status: 'published',
            data: { title: `Edited ${Math.random()}` },
          }),
        documentId
      );
      if (!(await get(app, fileOf(pageHash) ?? paths[0])).text.includes(title)) {
        throw new Error('The file is stale.');
      }
    },
    BACKGROUND_MS
  );
}

async function notModified(app, file) {
  const headers = { 'if-none-match': (await get(app, file)).headers.etag };
  return mean(app, 300, () => get(app, file, { headers }, 304));
}

/** Publishes of a video and of the plain type take turns, so both meet the same conditions. */
async function publishOverhead(app) {
  const turns = await app.run(async ({ strapi, require }, uid) => {
    const plain = strapi.documents('api::plain.plain');
    const walls = [[], []];
    for (let n = 0; n < 300; n++) {
      const { documentId } = await plain.create({
        data: require('../bench/catalogue').ordinary(n),
        status: 'published',
      });
      for (const [at, publish] of [
        () => strapi.documents(uid).publish({ documentId: `doc${n}` }),
        () => plain.publish({ documentId }),
      ].entries()) {
        await new Promise(setImmediate);
        const start = performance.now();
        await publish();
        walls[at].push(performance.now() - start);
      }
    }
    return walls;
  }, UID);
  return turns.map(middle);
}

async function benchSize(project, size) {
  let app;
  const restart = async () => {
    await app?.stop();
    // One port throughout: an mRSS page holds its own address.
    app = await project.start({ settings, ...GC, env: app && { PORT: new URL(app.url).port } });
    await get(app, '/_health', {}, 204);
  };
  const runs = runsAt(size);
  const each = { sitemap: {}, mrss: {} };
  const more = {};
  const formats = Object.entries({ sitemap: SITEMAP, mrss: MRSS });

  for (const [format, start] of formats) {
    await restart();
    each[format].first = await measure(app, () => crawl(app, start), { collect: true });
    each[format].warm = await median(app, runs, () => crawl(app, start));
    await restart();
    each[format].restarted = await measure(app, () => crawl(app, start));
    each[format].baseline = await median(app, runs, () => get(app, `/baseline-${format}.xml`));
    each[format].disk = cachedBytes(project, format);
  }

  await restart();
  await app.owner();
  more['Feeds page, counted afresh'] = await measure(app, () =>
    app.admin('GET', '/video-sitemap/overview')
  );
  more['Its count of drafts'] = await measure(app, () =>
    app.admin('GET', '/video-sitemap/count?group=drafts')
  );
  await restart();
  more['Index, counted afresh'] = await measure(app, () => get(app, SITEMAP));
  const [files, pages] = [each.sitemap.first.result, each.mrss.first.result];
  // Another Host makes the page be built again.
  const build = (page) =>
    mean(app, 30, (n) => get(app, page, { headers: { host: `h${n}.example` } }));
  await build(MRSS);
  more['First mRSS page, built'] = await build(MRSS);
  more['Last mRSS page, built'] = await build(pages.at(-1));
  const { loc } = ordinary(size - 1);
  more['JSON-LD of a page'] = await mean(app, 300, () =>
    get(app, `/api/video-sitemap/json-ld?page=${loc}`)
  );
  await get(app, MRSS);

  // Before any publish, which would build them in the background.
  const named = {};
  for (const name of ['half', 'rare']) {
    named[name] = await measure(app, () => crawl(app, `/video-${name}-sitemap.xml`));
  }

  const spread = (n) => `doc${2 * Math.floor((n * size) / 42)}`;
  each.sitemap.fresh = await publishThenFetch(app, files, spread);
  each.mrss.fresh = await publishThenFetch(app, [MRSS], (n) => `doc${size - 1 - n}`);
  each.sitemap.unchanged = await notModified(app, files.at(-1));
  each.mrss.unchanged = await notModified(app, MRSS);

  for (const [name, documentOf] of [
    ['half', spread],
    ['rare', (n) => `doc${n}`],
  ]) {
    const first = named[name];
    more[`Named feed "${name}": first build of its sitemap`] = first;
    more[`Named feed "${name}": publish, then fetch`] = await publishThenFetch(
      app,
      first.result,
      documentOf
    );
    more[`Named feed "${name}": 304 of a sitemap file`] = await notModified(
      app,
      first.result.at(-1)
    );
    more[`Named feed "${name}": 304 of mRSS`] = await notModified(app, `/video-${name}-mrss.xml`);
  }
  await sleep(BACKGROUND_MS);
  const overhead = await publishOverhead(app);
  await app.stop();
  return { each, more, overhead };
}

const STEPS = {
  baseline: 'baseline route',
  fresh: 'publish, then fetch the fresh file',
  first: 'first build of every file',
  warm: 'crawl, warm',
  restarted: 'crawl after a restart',
  unchanged: '304',
};

function toTable(sizes, results) {
  const row = (name, cellOf) => [name, ...results.map(cellOf)];
  const withStall = (figures) =>
    figures ? `${times(figures)} [${number(figures.stall)}]` : 'fails';
  const rows = Object.entries({ sitemap: 'Sitemap', mrss: 'mRSS' }).flatMap(([format, label]) => [
    ...Object.entries(STEPS).map(([step, name]) =>
      row(`${label}: ${name}`, ({ each: { [format]: all } }) =>
        step === 'baseline' || step === 'unchanged'
          ? withStall(all[step])
          : `${withStall(all[step])} **${ratio(all.baseline.cpu, all[step].cpu)}**`
      )
    ),
    row(`${label}: memory growth in the first crawl, MB`, ({ each }) =>
      number(each[format].first.megabytes)
    ),
    row(`${label}: cache on disk, MB`, ({ each }) => number(each[format].disk / 2 ** 20)),
    row(`${label}: files built in the second crawl`, ({ each }) => each[format].warm.builds),
  ]);
  rows.push(
    ...Object.keys(results[0].more).map((name) => row(name, ({ more }) => withStall(more[name])))
  );
  rows.push(
    row(
      'Publish, against the type without the plugin (wall)',
      ({ overhead: [ours, plain] }) =>
        `${number(ours)} against ${number(plain)}, ${(ours / plain).toFixed(2)}x`
    )
  );
  for (const name of Object.keys(results[0].rivals)) {
    for (const [step, label] of [
      ['fresh', 'fresh after an edit'],
      ['warm', 'crawl, warm'],
    ]) {
      rows.push(row(`${name}: ${label}`, ({ rivals }) => withStall(rivals[name]?.[step])));
    }
  }
  return table(['', ...sizes.map((size) => `${number(size)} videos`)], rows);
}

async function benchFeeds(databaseUrl) {
  const sizes = (process.env.BENCH_SIZES ?? '1000,50000,1000000').split(',').map(Number);
  const project = await createProject({ databaseUrl, files: baselineFiles() });
  const results = [];
  try {
    for (const [at, size] of sizes.entries()) {
      const seeder = await project.start({ settings });
      await grow(seeder, 'ordinary', sizes[at - 1] ?? 0, size);
      await seeder.stop();
      fs.rmSync(cacheOf(project), { recursive: true, force: true });
      results.push({
        ...(await benchSize(project, size)),
        rivals: await benchRivals(databaseUrl, size, runsAt(size)),
      });
      console.log(toTable([size], results.slice(-1)));
    }
  } finally {
    await project.remove();
  }
  return toTable(sizes, results);
}

module.exports = { benchFeeds };
