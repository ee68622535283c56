const { chromium } = require('@playwright/test');

const { use } = require('../../playwright.config');
const articles = require('../support/article-videos');
const { startMock } = require('../support/http');
const { toCsv } = require('../support/import');
const { MANAGER, UID, createProject } = require('../support/strapi');
const { act, video } = require('../support/videos');
const { baselineFiles } = require('./baseline');
const { awkward, grow } = require('./catalogue');
const { crawl, get, median, middle } = require('./measure');
const { number, table } = require('./report');

const settings = {
  siteUrl: 'https://www.example.com',
  sources: [articles],
  outbound: { allowedHosts: ['127.0.0.1'] },
};

async function timeServer(app, project, site) {
  const ok = (answer) =>
    answer.then(({ status, text }) => status < 300 || Promise.reject(new Error(text)));
  const own = (method, route, body) => () => ok(app.admin(method, `/video-sitemap${route}`, body));
  const videos = [0, 1, 3, 4, 6, 7, 9].map((n) => ({ documentId: `doc${n}`, locale: 'en' }));
  const file = (await crawl(app, '/video-sitemap.xml')).at(-1);
  const clips = (n) => [
    { file: `https://cdn.example.com/${n}.mp4`, thumbnail: 'https://img.example.com/a.jpg' },
  ];
  const calls = {
    'Public: sitemap or index': () => get(app, '/video-sitemap.xml'),
    'Public: one sitemap file': () => get(app, file),
    'Public: mRSS page': () => get(app, '/video-mrss.xml'),
    'Public: JSON-LD': () =>
      get(app, `/api/video-sitemap/json-ld?page=${encodeURIComponent(awkward(0).loc)}`),
    'Public: Open Graph': () =>
      get(app, `/api/video-sitemap/open-graph?page=${encodeURIComponent(awkward(0).loc)}`),
    'REST: read one': () => ok(app.rest('GET', '/doc3')),
    'REST: update and publish': (n) => ok(app.rest('PUT', '/doc3', { title: `T${n}` })),
    "REST: list (Strapi's own query)": () => ok(app.rest('GET', '')),
    'Service: publish': () => act(app, 'publish', { documentId: 'doc4' }),
    'Service: import and publish 10': (n) => {
      const csv = project.write(
        'ten.csv',
        toCsv(Array.from({ length: 10 }, (_, at) => video(`${Math.random()}-${n}-${at}`)))
      );
      return app.run(
        ({ strapi }, csv) =>
          strapi.plugin('video-sitemap').service('import').importFile(csv, { publish: true }),
        csv
      );
    },
    'Service: publish a source entry': (n) =>
      app.run(
        ({ strapi }, data) =>
          strapi.documents('api::article.article').create({ data, status: 'published' }),
        { title: 'A', slug: `a${n}`, body: 'B', clips: clips(n) }
      ),
    'Admin: publish': (n) =>
      ok(app.admin('POST', `${MANAGER}/doc1/actions/publish`, { title: `T${n}` })),
    'Admin: side panel': own('POST', '/preview', { ...videos[0], values: awkward(0) }),
    'Admin: states of a list': own('POST', '/listings', { videos }),
    'Admin: restrict 7 live videos': (n) =>
      own('POST', '/restrict', {
        videos,
        field: 'platform',
        operation: n % 2 ? 'hide' : 'show',
        value: ['tv'],
        applyToLive: true,
      })(),
    'Admin: feeds page counts': own('GET', '/overview'),
    'Admin: count of drafts': own('GET', '/count?group=drafts'),
    'Admin: listed videos': own('GET', '/videos?group=listed'),
    'Admin: expired videos': own('GET', '/videos?group=expired'),
    'Admin: a page of a search by country': own('GET', '/videos?group=listed&country=DE'),
    'Admin: count of a search by country': own('GET', '/count?group=listed&country=DE'),
    'Admin: check one video': own('POST', '/check', {
      ...videos[0],
      values: { loc: `${site.url}/a`, thumbnailLoc: `${site.url}/b`, playerLoc: `${site.url}/c` },
    }),
    'Admin: findings of checks': own('GET', '/findings/check'),
    'Admin: settings': own('GET', '/settings'),
    'Admin: preview of a source': own('POST', '/settings/preview', {
      source: { uid: articles.uid, page: '/articles/:slug' },
    }),
    "Admin: list (Strapi's own query)": () =>
      ok(app.admin('GET', `${MANAGER}?page=1&pageSize=20&sort=id:DESC&locale=en`)),
  };
  const walls = {};
  for (const [name, call] of Object.entries(calls)) {
    // Long enough for the background rebuild, which is of ten files after the import.
    const pause = name.includes('import') ? 3000 : 700;
    walls[name] = (await median(app, 7, call, pause)).wall;
  }
  return walls;
}

/** Main-thread time for each keystroke: script, style and layout. */
async function timeTyping(page, input, keys) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const busy = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return (
      1000 *
      metrics
        .filter(({ name }) => /^(?:Script|Layout|RecalcStyle)Duration$/.test(name))
        .reduce((sum, { value }) => sum + value, 0)
    );
  };
  await input.focus();
  const costs = [];
  for (const key of Array(8).fill(keys).flat()) {
    const before = await busy();
    await page.keyboard.press(key);
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    );
    costs.push((await busy()) - before);
  }
  return middle(costs);
}

async function timeScreens(app, browser) {
  const page = await browser.newPage({ viewport: use.viewport });
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort()
  );
  const { email, password } = await app.owner();
  await page.goto(`${app.url}/admin/auth/login`);
  await page.locator('[name=email]').fill(email);
  await page.locator('[name=password]').fill(password);
  await page.keyboard.press('Enter');
  await page.waitForURL(/\/admin\/?$/);

  const walls = {};
  const list = `/admin/content-manager/collection-types/${UID}`;
  for (const [name, address, sign] of [
    ['Screen: list', list, '[data-video-panel=cell] span'],
    ['Screen: feeds page', '/admin/plugins/video-sitemap', '[aria-label="Feed URLs"]'],
    ['Screen: edit view', `${list}/doc0`, '[data-video-panel=state] [role=status] span'],
  ]) {
    const open = () =>
      page.goto(app.url + address).then(() => page.locator(sign).first().waitFor());
    walls[name] = (await median(app, 3, open)).wall;
  }

  const countries = page.locator('[data-video-field=restriction]');
  await countries.getByRole('radio', { name: 'Only in' }).click();
  for (const preset of await countries
    .getByRole('group', { name: 'Add a region' })
    .getByRole('button')
    .all()) {
    await preset.click();
  }
  await countries.getByRole('button', { name: 'Show all 249' }).click();
  const keys = ['a', 'n', 'Backspace', 'Backspace'];
  walls['Keystroke in the title, 249 countries chosen'] = await timeTyping(
    page,
    page.locator('[name=title]'),
    keys
  );
  walls['Keystroke in the country search, 249 chosen'] = await timeTyping(
    page,
    countries.getByRole('textbox'),
    keys
  );
  await page.goto(`${app.url}/admin/content-manager/collection-types/api::plain.plain/create`);
  walls['Keystroke in the title of the type without the plugin'] = await timeTyping(
    page,
    page.locator('[name=title]'),
    keys
  );
  await page.close();
  return walls;
}

async function benchInterfaces() {
  const sizes = [10, 100_000];
  const browser = await chromium.launch(use.launchOptions);
  const site = await startMock();
  const results = [];
  for (const size of sizes) {
    const project = await createProject({ files: baselineFiles() });
    try {
      const seeder = await project.start({ settings });
      await grow(seeder, 'awkward', 0, size);
      await seeder.stop();
      const app = await project.start({ settings, env: { SERVE_ADMIN: 'true' } });
      results.push({
        ...(await timeServer(app, project, site)),
        ...(await timeScreens(app, browser)),
      });
    } finally {
      await project.remove();
    }
  }
  await Promise.all([browser.close(), site.close()]);
  const tableOf = (names) =>
    table(
      ['', ...sizes.map((size) => `${number(size)} videos`)],
      names.map((name) => [name, ...results.map((walls) => number(walls[name]))])
    );
  const large = results.at(-1);
  console.log(tableOf(Object.keys(large)));
  // The manual gets the slowest call of each interface.
  const kindOf = (name) => name.split(':')[0];
  const isSlowest = (name) =>
    Object.keys(large).every(
      (other) => kindOf(other) !== kindOf(name) || large[other] <= large[name]
    );
  return tableOf(Object.keys(large).filter(isSlowest));
}

module.exports = { benchInterfaces };
