const { setTimeout: sleep } = require('node:timers/promises');

const { createProject } = require('../support/strapi');
const { actOn } = require('../support/videos');
const { grow, ordinary } = require('./catalogue');
const { middle } = require('./measure');
const { number, table } = require('./report');

const UID = 'api::article.article';
const MANAGER = `/content-manager/collection-types/${UID}`;
const RUNS = 41;

function article(n, edition = 0) {
  const embed = (at) => `https://youtu.be/${String(n * 3 + at).padStart(11, 'a')}`;
  const text = (at) =>
    Array.from(
      { length: 4 },
      (_, line) => ordinary(n * 16 + at * 4 + line + edition).description
    ).join('\n\n');
  return {
    title: ordinary(n + edition).title,
    slug: `a${n}`,
    body: [text(0), embed(0), text(1), embed(1), text(2), embed(2), text(3)].join('\n\n'),
  };
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Publishes the same articles in two apps in turn, of which one has the type as a source. */
async function timePublishing(databaseUrl) {
  const projects = [await createProject({ databaseUrl }), await createProject({ databaseUrl })];
  try {
    const apps = [];
    for (const [at, sources] of [[{ uid: UID, page: '/:slug' }], []].entries()) {
      apps.push(
        await projects[at].start({ settings: { siteUrl: 'https://www.example.com', sources } })
      );
      await grow(apps[at], 'ordinary', 0, 50_000);
    }
    const ids = apps.map(() => []);
    const steps = {
      'A new article, in the admin panel': async (app, n, own) =>
        own.push(
          (await app.admin('POST', `${MANAGER}/actions/publish`, article(n))).body.data.documentId
        ),
      'An edit of it, in the admin panel': (app, n, own) =>
        app.admin('POST', `${MANAGER}/${own[n]}/actions/publish`, article(n, 1)),
      'A new article, by the Document Service': (app, n) =>
        actOn(app, UID, 'create', { data: article(RUNS + n), status: 'published' }),
      'An edit of it, by the Document Service': (app, n, own) =>
        actOn(app, UID, 'update', { documentId: own[n], data: article(n, 2), status: 'published' }),
    };
    const results = {};
    for (const [name, step] of Object.entries(steps)) {
      const walls = apps.map(() => []);
      for (let n = 0; n < RUNS; n++) {
        for (const [at, app] of apps.entries()) {
          walls[at].push(await timed(() => step(app, n, ids[at])));
          // Long enough for the background rebuild.
          await sleep(at ? 50 : 400);
        }
      }
      results[name] = walls.map(middle);
    }
    return results;
  } finally {
    await Promise.all(projects.map((project) => project.remove()));
  }
}

async function benchArticles(databases) {
  const results = [];
  for (const url of Object.values(databases)) results.push(await timePublishing(url));
  const cell = ([ours, plain]) =>
    `${number(ours)} against ${number(plain)}, ${(ours / plain).toFixed(2)}x`;
  return table(
    ['', ...Object.keys(databases)],
    Object.keys(results[0]).map((name) => [name, ...results.map((result) => cell(result[name]))])
  );
}

module.exports = { benchArticles };
