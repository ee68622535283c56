const fs = require('node:fs');
const path = require('node:path');

const { test: base, expect } = require('@playwright/test');

const articles = require('../support/article-videos');
const { ROOT } = require('../support/environment');
const { startMock } = require('../support/http');
const { UID, createProject, empty } = require('../support/strapi');
const { addLocale } = require('../support/videos');

const LIST = `/admin/content-manager/collection-types/${UID}`;
const FEEDS_PAGE = '/admin/plugins/video-sitemap';
const BREAD = fs.readFileSync(path.join(ROOT, 'tests/app/public/samples/bread.svg'));
const OURS = '[data-video-field], [data-video-panel], [role=dialog]';

// A refused publish or setting, which tests ask for; Strapi's probes for features that the app lacks,
// and the requests of its home page that a quick test cuts off.
const NOT_OURS =
  /status of 400 .*(?:actions\/publish|video-sitemap\/settings)|status of 404 .*\/(?:ai-[\w-]+|preview\/url)|^AbortError/;

async function signIn(page, app, { email, password }) {
  await page.goto(`${app.url}/admin/auth/login`);
  await page.locator('[name=email]').fill(email);
  await page.locator('[name=password]').fill(password);
  await page.getByRole('button', { name: 'Login' }).click();
  await page.waitForURL(/\/admin\/?$/);
}

async function startAdmin(settings, files) {
  const project = await createProject({ files });
  return { project, app: await project.start({ settings, env: { SERVE_ADMIN: 'true' } }) };
}

const test = base.extend({
  mock: [
    // Playwright reads a fixture's needs from this pattern.
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const mock = await startMock({
        '/bread.svg': { body: BREAD },
        '/channel.xml': { body: '<rss><channel/></rss>' },
      });
      await use(mock);
      await mock.close();
    },
    { scope: 'worker' },
  ],

  app: [
    async ({ mock }, use) => {
      const { project, app } = await startAdmin({
        siteUrl: 'https://www.example.com',
        feeds: { partner: { requireFile: true } },
        sources: [articles],
        imports: { channel: { url: `${mock.url}/channel.xml`, everyMinutes: 1440, publish: true } },
        outbound: { allowedHosts: [mock.host], oembedEndpoints: { vimeo: `${mock.url}/oembed` } },
      });
      await addLocale(app, 'fr');
      await app.owner();
      await use(app);
      await project.remove();
    },
    { scope: 'worker' },
  ],

  /** Not signed in. Any console error fails the test. */
  page: async ({ page, app }, use) => {
    await empty(app);
    const errors = [];
    page.on(
      'console',
      (line) => line.type() === 'error' && errors.push(`${line.text()} ${line.location().url}`)
    );
    page.on('pageerror', (error) => errors.push(error.stack));
    await page.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.fulfill({ json: { tag_name: 'v5.0.0' } })
    );
    await page.addInitScript(() => {
      // Headless Chromium is never idle, and Strapi's bulk actions wait for that.
      delete window.requestIdleCallback;
      const { getItem } = Storage.prototype;
      Storage.prototype.getItem = function (key) {
        return key.includes('BANNER_DISMISSED') ? 'true' : getItem.call(this, key);
      };
      localStorage.setItem(
        'STRAPI_GUIDED_TOUR',
        JSON.stringify({ enabled: false, tours: {}, completedActions: [] })
      );
    });
    await use(page);
    expect(errors.filter((error) => !NOT_OURS.test(error))).toEqual([]);
  },

  /** Signed in as a super admin. */
  editor: async ({ page, app }, use) => {
    await signIn(page, app, await app.owner());
    await use(page);
  },
});

/** In both themes: axe finds nothing serious in our components, and a screenshot is kept to look at. */
async function review(page, name, size) {
  if (size) await page.setViewportSize(size);
  await page.locator(OURS).first().waitFor({ state: 'attached' });
  await page.evaluate(require('axe-core').source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(600);
    await page.screenshot({
      path: path.join(ROOT, `test-results/screens/${name}-${colorScheme}.png`),
    });
    const { violations } = await page.evaluate(
      (ours) => window.axe.run(document.querySelector('[role=dialog]') ?? ours),
      OURS
    );
    const serious = violations.filter(
      ({ impact }) => impact === 'serious' || impact === 'critical'
    );
    expect
      .soft(
        serious.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${colorScheme} ${id}: ${node.html.slice(0, 200)}`)
        )
      )
      .toEqual([]);
  }
}

const LAPTOP = { width: 1366, height: 657 };
const PHONE = { width: 390, height: 760 };

const region = (page, name) => page.getByRole('region', { name });
const fieldOf = (page, name) => page.locator(`[data-video-field=${name}]`);
const inputOf = (page, name) =>
  fieldOf(page, name).locator('input:not([aria-hidden]), textarea').first();
const panelOf = (page) => page.locator('[data-video-panel=state]');

async function paste(page, input, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await input.focus();
  await page.keyboard.press('ControlOrMeta+V');
}

async function publishForm(page) {
  const answered = page.waitForResponse(/actions\/publish/);
  await page.getByRole('button', { name: 'Publish', exact: true }).click();
  return (await answered).status();
}

module.exports = {
  test,
  expect,
  LAPTOP,
  PHONE,
  LIST,
  FEEDS_PAGE,
  signIn,
  startAdmin,
  review,
  region,
  fieldOf,
  inputOf,
  panelOf,
  paste,
  publishForm,
};
