const fs = require('node:fs');
const path = require('node:path');

const { settledBuilds } = require('../support/feeds');
const { UID, createProject } = require('../support/strapi');
const { baselineFiles } = require('./baseline');
const { grow, ordinary } = require('./catalogue');
const { GC, crawl, get, inTurns, mean, measure, median, middle } = require('./measure');
const { number, ratio, table } = require('./report');
const { benchRivals } = require('./rivals');

const settings = { feeds: { half: { category: 'Even' } } };
const [SITEMAP, MRSS] = ['/video-sitemap.xml', '/video-mrss.xml'];
const BACKGROUND_MS = 400;
const EDITS = 21;
// Above this, the baseline and the rivals take minutes for each request.
const MOST_COMPARED = 50_000;

const cacheOf = (project) => path.join(project.directory, '.tmp/video-sitemap');

const cachedBytes = (project, format) =>
  fs
    .readdirSync(cacheOf(project))
    .filter((name) => name.startsWith(`video-${format}`))
    .reduce((sum, name) => sum + fs.statSync(path.join(cacheOf(project), name)).size, 0);

/** Gives a function that edits the nth of these videos, and fetches the file that holds it. */
async function editorOf(app, paths, documentOf) {
  const targets = await app.run(
    ({ rows }, documentId) =>
      rows.findMany({
        select: ['documentId', 'pageHash'],
        where: { documentId, publishedAt: { $notNull: true } },
      }),
    Array.from({ length: EDITS }, (_, n) => documentOf(n))
  );
  const fileOf = (hash) =>
    paths.find((file) => {
      const [, bits, prefix] = /-(\d+)-(\d+)\.xml/.exec(file) ?? [];
      return hash >> (30 - bits) === Number(prefix);
    });
  return async (n) => {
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
  };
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

const withStall = ({ wall, stall }) => `${number(wall)} [${number(stall)}]`;
const against = ([ours, other]) =>
  `${number(ours)} against ${number(other)}: **${(ours / other).toFixed(2)}x**`;

/** Gives the cells of one column, by the name of their row. */
async function benchSize(project, databaseUrl, size) {
  let app;
  const restart = async () => {
    await app?.stop();
    // One port throughout: an mRSS page holds its own address.
    app = await project.start({ settings, ...GC, env: app && { PORT: new URL(app.url).port } });
    await get(app, '/_health', {}, 204);
  };
  const isCompared = size <= MOST_COMPARED;
  const spread = (n) => `doc${2 * Math.floor((n * size) / (2 * EDITS))}`;
  const cells = {};
  const files = {};

  for (const [label, start, documentOf] of [
    ['Sitemap', SITEMAP, spread],
    ['mRSS', MRSS, (n) => `doc${size - 1 - n}`],
  ]) {
    const format = label.toLowerCase();
    await restart();
    const first = await measure(app, () => crawl(app, start), { collect: true });
    files[format] = first.result;
    const isSitemap = start === SITEMAP;
    const warm = isSitemap && (await median(app, isCompared ? 9 : 1, () => crawl(app, start)));
    const edit = await editorOf(app, files[format], documentOf);
    const fresh = await median(app, EDITS, edit, BACKGROUND_MS);
    const baseline =
      isCompared && (await median(app, 3, () => get(app, `/baseline-${format}.xml`)));
    const cell = (figures) =>
      withStall(figures) + (baseline ? ` **${ratio(baseline.cpu, figures.cpu)}**` : '');
    cells[`${label}: the baseline`] = baseline ? withStall(baseline) : '';
    cells[`${label}: publish, then fetch`] = cell(fresh);
    cells[`${label}: first build of every file`] = cell(first);
    if (isSitemap) cells['Sitemap: warm crawl'] = cell(warm);
    cells[`${label}: MB on disk, and of memory growth`] =
      `${number(cachedBytes(project, format) / 2 ** 20)}, ${number(first.megabytes)}`;
  }

  await restart();
  cells['Index, counted afresh'] = withStall(await measure(app, () => get(app, SITEMAP)));
  cells['A 304'] = number((await notModified(app, files.sitemap.at(-1))).wall);
  const jsonLd = () => get(app, `/api/video-sitemap/json-ld?page=${ordinary(size - 1).loc}`);
  const constant = () => get(app, '/api/constant');
  await inTurns(2000, [jsonLd, constant]);
  cells['JSON-LD, against a constant route'] = against(await inTurns(1000, [jsonLd, constant]));
  cells['Publish, against the type without the plugin'] = against(await publishOverhead(app));
  await settledBuilds(app);

  if (isCompared) {
    const edit = await editorOf(app, files.sitemap, spread);
    await edit(0);
    const rivals = await benchRivals(databaseUrl, size, edit, BACKGROUND_MS);
    for (const [name, [ours, theirs]] of Object.entries(rivals)) {
      cells[`Publish, then fetch, against ${name}`] =
        `${number(ours)} against ${number(theirs)}: **${ratio(theirs, ours)}** as fast`;
    }
  }
  await app.stop();
  return cells;
}

const toTable = (sizes, columns) =>
  table(
    ['', ...sizes.map((size) => `${number(size)} videos`)],
    Object.keys(columns[0]).map((name) => [name, ...columns.map((cells) => cells[name] ?? '')])
  );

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
      results.push(await benchSize(project, databaseUrl, size));
      console.log(toTable([size], results.slice(-1)));
    }
  } finally {
    await project.remove();
  }
  return toTable(sizes, results);
}

module.exports = { benchFeeds };
