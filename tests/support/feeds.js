const assert = require('node:assert');
const { setTimeout: sleep } = require('node:timers/promises');

const { readXml } = require('./xml');

const pathOf = (url) => url.replace(/^https?:\/\/[^/]+/, '');

async function fetchXml(app, path) {
  const response = await app.get(path);
  assert.equal(response.status, 200, `${path} answered ${response.status}`);
  const { text, headers } = response;
  return { path, text, etag: headers.etag, values: readXml(text) };
}

/** Every urlset behind a sitemap, whether it is one or an index. */
async function crawlSitemap(app, path = '/video-sitemap.xml') {
  const top = await fetchXml(app, path);
  if (!top.values('sitemapindex').length) return [top];
  const files = [];
  for (const url of top.values('loc')) files.push(await fetchXml(app, pathOf(url)));
  return files;
}

function nextOf({ values }) {
  const next = values('channel/atom:link@href')[values('channel/atom:link@rel').indexOf('next')];
  return next && pathOf(next);
}

async function crawlMrss(app, path = '/video-mrss.xml') {
  const pages = [];
  for (let next = path; next; next = nextOf(pages.at(-1))) pages.push(await fetchXml(app, next));
  return pages;
}

const valuesIn = (files, key) => files.flatMap(({ values }) => values(key));
const sitemapTitles = async (...where) =>
  valuesIn(await crawlSitemap(...where), 'video:title').sort();
const mrssTitles = async (...where) => valuesIn(await crawlMrss(...where), 'media:title');

/** The titles in the feeds, which must agree. */
async function listedTitles(app, name = '') {
  const stem = name ? `/video-${name}` : '/video';
  const titles = await sitemapTitles(app, `${stem}-sitemap.xml`);
  assert.deepEqual((await mrssTitles(app, `${stem}-mrss.xml`)).sort(), titles);
  return titles;
}

/** Waits for `check` to give something, and gives that. */
async function eventually(check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Still not so after ${seconds} s: ${check}`);
}

const errorsOf = async (app) => (await app.logs()).filter((line) => line.startsWith('error'));

const buildsIn = (logs) => logs.flatMap((line) => /Built (\S+)/.exec(line)?.[1] ?? []);

/** The files that were built since the last look, once background work has come to rest. */
async function settledBuilds(app) {
  await app.run(({ strapi }) => strapi.plugin('video-sitemap').service('feeds').settled());
  return buildsIn(await app.logs());
}

module.exports = {
  pathOf,
  fetchXml,
  crawlSitemap,
  crawlMrss,
  nextOf,
  valuesIn,
  sitemapTitles,
  mrssTitles,
  listedTitles,
  eventually,
  errorsOf,
  buildsIn,
  settledBuilds,
};
