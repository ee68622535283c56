const { execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { ROOT } = require('../support/environment');
const { createProject } = require('../support/strapi');
const { get, inTurns } = require('./measure');

const FOLDER = path.join(ROOT, 'tests/.tmp/rivals');
const PACKAGES =
  'strapi-plugin-webtools@1.10.3 webtools-addon-sitemap@1.3.1 strapi-5-sitemap-plugin@1.0.8';
const plugin = (name) => ({ enabled: true, resolve: path.join(FOLDER, 'node_modules', name) });

const RIVALS = {
  'Webtools sitemap 1.3.1': {
    plugins: {
      webtools: plugin('strapi-plugin-webtools'),
      'webtools-addon-sitemap': plugin('webtools-addon-sitemap'),
    },
    configure: async ({ strapi }) => {
      await strapi.documents('plugin::webtools.url-pattern').create({
        data: { pattern: '/videos/[slug]', contenttype: 'api::page.page', languages: [] },
      });
      // Its own alias generator fails above some 17,000 entries.
      const knex = strapi.db.connection;
      await knex.raw(`insert into wt_url_alias (document_id, url_path, generated, contenttype, locale, published_at)
        select document_id, '/videos/' || slug, true, 'api::page.page', 'en', published_at from pages where published_at is not null`);
      await knex.raw(`insert into pages_url_alias_lnk (page_id, url_alias_id, url_alias_ord)
        select pages.id, alias.id, 1 from pages join wt_url_alias alias using (document_id)`);
      await knex('pages').update({ sitemap_exclude: false });
      const value = await strapi.plugin('webtools-addon-sitemap').service('settings').getConfig();
      const contentTypes = {
        'api::page.page': {
          languages: { und: { priority: '0.5', changefreq: 'daily', includeLastmod: true } },
        },
      };
      Object.assign(value.sitemaps.default, { hostname: 'https://www.example.com', contentTypes });
      await strapi
        .store({ environment: '', type: 'plugin', name: 'sitemap' })
        .set({ key: 'settings', value });
    },
    rebuild: async ({ strapi, require }, files) => {
      await strapi.plugin('webtools-addon-sitemap').service('core').createSitemap('default');
      // It does not wait for the files of an index to be saved.
      const saved = strapi.db.query('plugin::webtools-addon-sitemap.sitemap');
      const isSaved = async () =>
        (await saved.count({ where: { type: 'default_hreflang' } })) >= files;
      await require('../support/feeds').eventually(isSaved, 900);
    },
    paths: (size) =>
      size > 45_000
        ? Array.from(
            { length: Math.ceil(size / 45_000) },
            (_, at) => `/api/sitemap/index.xml?page=${at + 1}`
          )
        : ['/api/sitemap/default.xml'],
  },
  'strapi-5-sitemap-plugin 1.0.8': {
    plugins: { 'strapi-5-sitemap-plugin': plugin('strapi-5-sitemap-plugin') },
    configure: async ({ strapi }) => {
      const service = strapi.plugin('strapi-5-sitemap-plugin').service('service');
      await service.updateOptions({ baseURL: 'https://www.example.com' });
      await service.saveAdminData({
        type: 'page',
        langcode: '-',
        pattern: '/videos/[slug]',
        priority: 0.5,
        frequency: 'daily',
        lastModified: 'true',
        thumbnail: '',
        populateLinkedModels: 'false',
      });
      const role = await strapi.db
        .query('plugin::users-permissions.role')
        .findOne({ where: { type: 'public' } });
      await strapi.db.query('plugin::users-permissions.permission').create({
        data: { role: role.id, action: 'plugin::strapi-5-sitemap-plugin.controller.getSitemap' },
      });
    },
    rebuild: () => {},
    paths: () => ['/api/strapi-5-sitemap-plugin/sitemap.xml'],
  },
};

const PAGE_SCHEMA = {
  kind: 'collectionType',
  collectionName: 'pages',
  info: { singularName: 'page', pluralName: 'pages', displayName: 'Page' },
  options: { draftAndPublish: true },
  pluginOptions: { webtools: { enabled: true } },
  attributes: {
    title: { type: 'string' },
    slug: { type: 'string' },
    description: { type: 'text' },
  },
};

async function addPages({ strapi, require }, size) {
  for (let start = 0; start < size; start += 250) {
    const data = Array.from({ length: 250 }, (_, at) => {
      const { title, description, loc } = require('../bench/catalogue').ordinary(start + at);
      return { documentId: `doc${start + at}`, title, description, slug: loc.split('/').pop() };
    });
    await strapi.db
      .query('api::page.page')
      .createMany({ data: data.flatMap((row) => [{ ...row, publishedAt: null }, row]) });
  }
}

/** What a save and a fresh sitemap take with each rival plugin, in turns with `ours`. */
async function benchRivals(databaseUrl, size, ours, pause) {
  if (!fs.existsSync(path.join(FOLDER, 'node_modules'))) {
    fs.mkdirSync(FOLDER, { recursive: true });
    execSync(`npm install --prefix . --legacy-peer-deps --ignore-scripts ${PACKAGES}`, {
      cwd: FOLDER,
      stdio: 'inherit',
    });
  }
  const results = {};
  for (const [name, { plugins, configure, rebuild, paths }] of Object.entries(RIVALS)) {
    const project = await createProject({
      databaseUrl,
      files: { 'src/api/page/content-types/page/schema.json': PAGE_SCHEMA },
    });
    try {
      const app = await project.start({ enabled: false, plugins });
      await app.run(addPages, size);
      await app.run(configure);
      const fetchAll = async () => {
        let listed = 0;
        for (const path of paths(size)) {
          listed += (await get(app, path)).text.split('<url>').length - 1;
        }
        if (listed < size) {
          throw new Error(`${name} listed too few pages`);
        }
      };
      async function theirs(n) {
        await app.run(
          ({ strapi }, documentId) =>
            strapi.documents('api::page.page').update({
              documentId,
              status: 'published',
              data: { title: `Edited ${Math.random()}` },
            }),
          `doc${n}`
        );
        await app.run(rebuild, paths(size).length);
        await fetchAll();
      }
      await theirs(0);
      results[name] = await inTurns(size > 1000 ? 3 : 21, [ours, theirs], pause);
    } finally {
      await project.remove();
    }
  }
  return results;
}

module.exports = { benchRivals };
