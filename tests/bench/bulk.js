const { setTimeout: sleep } = require('node:timers/promises');

const sharp = require('sharp');

const articles = require('../support/article-videos');
const { eventually, settledBuilds } = require('../support/feeds');
const { startMock } = require('../support/http');
const { MANAGER, createProject } = require('../support/strapi');
const { grow, ordinary } = require('./catalogue');
const { GC, get, measure, middle } = require('./measure');
const { baselineFiles } = require('./baseline');
const { number, ratio, table } = require('./report');

const COUNT = 50_000;
const LOOPED = 500;
const EXPORTED = 1_000_000;
const settings = {
  siteUrl: 'https://www.example.com',
  outbound: { allowedHosts: ['127.0.0.1'] },
};

function toCsv() {
  const cell = (value) =>
    `"${(typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '')).replaceAll('"', '""')}"`;
  const lines = Array.from({ length: COUNT }, (_, n) => Object.values(ordinary(n)).map(cell));
  return [Object.keys(ordinary(0)), ...lines].join('\n');
}

async function addArticles({ strapi, require }, count) {
  const knex = strapi.db.connection;
  for (let start = 0; start < count; start += 250) {
    const videos = Array.from({ length: 250 }, (_, at) => ({
      id: start + at + 1,
      ...require('../bench/catalogue').ordinary(start + at),
    }));
    await knex('articles').insert(
      videos.map(({ id, title, description }) => ({
        id,
        title,
        body: description,
        slug: `a${id}`,
        document_id: `a${id}`,
        locale: 'en',
        published_at: new Date(),
      }))
    );
    await knex('components_shared_clips').insert(
      videos.map(({ id, contentLoc, thumbnailLoc }) => ({
        id,
        file: contentLoc,
        thumbnail: thumbnailLoc,
      }))
    );
    await knex('articles_cmps').insert(
      videos.map(({ id }) => ({
        entity_id: id,
        cmp_id: id,
        component_type: 'shared.clip',
        field: 'clips',
        order: 1,
      }))
    );
  }
}

/** Times `work` while an editor keeps opening a video. */
async function besideAnEditor(app, work) {
  const { documentId } = (await app.admin('POST', MANAGER, { title: 'Open' })).body.data;
  const waits = [];
  let isOver = false;
  const editor = (async () => {
    for (; !isOver; await sleep(500)) {
      const start = performance.now();
      await app.admin('GET', `${MANAGER}/${documentId}`);
      waits.push(performance.now() - start);
    }
  })();
  const figures = await measure(app, work, { collect: true });
  isOver = true;
  await editor;
  return { ...figures, waits };
}

async function latestJob(app, kind) {
  await sleep(200);
  return (await app.admin('GET', `/video-sitemap/jobs/${kind}`)).body.data;
}

async function runJob(app, kind) {
  await app.admin('POST', `/video-sitemap/jobs/${kind}`, {});
  const ended = () => latestJob(app, kind).then((job) => job.state !== 'running' && job);
  return (await eventually(ended, 900)).result;
}

async function benchBulk(databaseUrl) {
  async function inNewApp(prepare, work, sources = [articles]) {
    const project = await createProject({ databaseUrl, files: baselineFiles() });
    try {
      const preparing = await project.start({ settings: { ...settings, sources } });
      const prepared = await prepare(preparing, project);
      await preparing.stop();
      const app = await project.start({ settings: { ...settings, sources }, ...GC });
      await settledBuilds(app);
      // The machine's speed drifts, so the loop is timed just before and just after each job.
      const before = await timeLoop();
      const job = await besideAnEditor(app, () => work(app, prepared));
      await app.kill();
      return { ...job, loop: (before + (await timeLoop())) / 2 };
    } finally {
      await project.remove();
    }
  }
  const importing = (app, file) =>
    app.run(async ({ strapi }, file) => {
      const service = strapi.plugin('video-sitemap').service('import');
      const { published, unchanged } = await service.importFile(file, { publish: true });
      return published + unchanged;
    }, file);
  // Once the backfill that a new source starts by itself is over.
  const withArticles = (app) =>
    eventually(() => latestJob(app, 'sync').then((job) => job?.state === 'done')).then(() =>
      app.run(addArticles, COUNT)
    );
  const backfill = async (app) => (await runJob(app, 'sync')).created;
  const thumbnail = await sharp({
    create: { width: 640, height: 360, channels: 3, background: 'teal' },
  })
    .jpeg()
    .toBuffer();
  const mock = await startMock({
    '/robots.txt': { status: 404 },
    '*': ({ pathname: url }, response) =>
      void response.end(
        { jpg: thumbnail, mp4: Buffer.alloc(1024) }[url.split('.')[1]] ??
          `${`<p><a href="/more">${ordinary(1).description}</a></p>`.repeat(100)}<video src="${url}.mp4">`
      ),
  });

  const looping = await createProject({ databaseUrl });
  const loopApp = await looping.start({ settings });
  let made = 0;
  /** Videos a second. */
  async function timeLoop() {
    const start = performance.now();
    await loopApp.run(
      async ({ videos, require }, [from, to]) => {
        for (let n = from; n < to; n++) {
          await videos.create({
            data: require('../bench/catalogue').ordinary(n),
            status: 'published',
          });
        }
      },
      [made, (made += LOOPED)]
    );
    const rate = (1000 * LOOPED) / (performance.now() - start);
    await settledBuilds(loopApp);
    return rate;
  }
  await timeLoop();

  const jobs = {
    'Import and publish a CSV file': await inNewApp(
      (_, project) => project.write('videos.csv', toCsv()),
      importing
    ),
    'The same file again, unchanged': await inNewApp(async (app, project) => {
      const file = project.write('videos.csv', toCsv());
      await importing(app, file);
      return file;
    }, importing),
    'Import and publish a gzipped sitemap': await inNewApp(async (app, project) => {
      await grow(app, 'ordinary', 0, COUNT);
      const file = project.write('sitemap.xml.gz', (await get(app, '/baseline-sitemap.xml')).raw);
      await app.run(({ rows }) => rows.deleteMany({}));
      return file;
    }, importing),
    'Backfill a source with `toVideos`': await inNewApp(withArticles, backfill),
    'Backfill a source without code': await inNewApp(withArticles, backfill, [
      { uid: articles.uid, page: '/articles/:slug' },
    ]),
    'Export as CSV': await inNewApp(
      async (app) => {
        for (let from = 0; from < EXPORTED; from += 250_000) {
          await grow(app, 'ordinary', from, from + 250_000);
        }
      },
      async (app) => {
        const headers = { authorization: `Bearer ${(await app.owner()).token}` };
        const { body } = await fetch(`${app.url}/video-sitemap/export`, { headers });
        let lines = 0;
        for await (const chunk of body) {
          lines += Buffer.from(chunk).toString('latin1').split('\n').length - 1;
        }
        // Less the header, and the video that the editor has open.
        return lines - 2;
      }
    ),
    'Regenerate now': await inNewApp(
      (app) => grow(app, 'ordinary', 0, COUNT),
      async (app) => ((await runJob(app, 'regenerate')).rows - 1) / 2
    ),
    'Check URLs on a local site': await inNewApp(
      (app) =>
        app.run(({ rows }, site) => {
          const at = (n) => ({
            title: 'T',
            description: 'D',
            locale: 'en',
            loc: `${site}/${n}`,
            thumbnailLoc: `${site}/${n}.jpg`,
            contentLoc: `${site}/${n}.mp4`,
          });
          return rows
            .createMany({ data: Array.from({ length: 10_000 }, (_, n) => at(n)) })
            .then(() => {});
        }, mock.url),
      async (app) => (await runJob(app, 'check')).passed
    ),
  };
  await Promise.all([mock.close(), looping.remove()]);

  const rate = ({ result, wall }) => (1000 * result) / wall;
  return table(
    [
      '',
      'Videos',
      'A second',
      "Against the loop's",
      'CPU s',
      'Memory growth, MB',
      'Longest stall, ms',
      'An editor waits, ms: median, longest',
    ],
    Object.entries(jobs).map(([name, job], at) => [
      name,
      number(job.result),
      number(rate(job)),
      at < 5 ? `${number(job.loop)}: ${ratio(rate(job), job.loop)}` : '',
      number(job.cpu / 1000),
      number(job.megabytes),
      number(job.stall),
      `${number(middle(job.waits))}, ${number(Math.max(...job.waits))}`,
    ])
  );
}

module.exports = { benchBulk };
