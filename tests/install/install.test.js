const { execSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const { chromium } = require('@playwright/test');

const { use } = require('../../playwright.config');
const { sharpOf } = require('../../server/src/strapi/images');
const { ROOT } = require('../support/environment');
const { fetchXml, listedTitles } = require('../support/feeds');
const { schemaErrors } = require('../support/reference');
const { UID } = require('../support/strapi');
const { video } = require('../support/videos');
const { realVideos } = require('./examples');
const { ADMIN, createHost, register } = require('./host');

jest.setTimeout(30 * 60_000);

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'video-sitemap-pack-'));
const [packed] = JSON.parse(
  execSync(`npm pack --json --foreground-scripts=false --pack-destination ${folder}`, { cwd: ROOT })
);
const commit = execSync('git rev-parse HEAD', { cwd: ROOT, encoding: 'utf8' }).trim();
const FROM = { tarball: path.join(folder, packed.filename), git: `git+file://${ROOT}#${commit}` };
afterAll(() => fs.rmSync(folder, { recursive: true }));

test('the tarball holds only what users need', () => {
  const files = packed.files
    .map((file) => file.path)
    .filter((name) => !name.startsWith('dist/admin/'));
  expect(files.sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'dist/server/index.js',
    'dist/types/public-types.d.ts',
    'dist/types/public-types.js',
    'dist/types/video/types.d.ts',
    'dist/types/video/types.js',
    'package.json',
    'strapi-admin.js',
    'strapi-server.js',
  ]);
});

async function publishInBrowser(app, title) {
  const browser = await chromium.launch(use.launchOptions);
  try {
    const page = await browser.newPage({ viewport: use.viewport });
    page.setDefaultTimeout(180_000);
    await page.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.abort()
    );
    await page.goto(`${app.url}/admin/auth/login`);
    for (const name of ['email', 'password']) {
      await page.locator(`[name=${name}]`).fill(ADMIN[name]);
    }
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Video feeds' }).click();
    await page.getByRole('region', { name: 'Feed URLs' }).waitFor();
    await page.goto(`${app.url}/admin/content-manager/collection-types/${UID}/create`);
    for (const [name, value] of Object.entries(video(title))) {
      await page.locator(`[name=${name}]`).fill(value);
    }
    // Strapi's guided tour may cover the button.
    await page.getByRole('button', { name: 'Publish', exact: true }).dispatchEvent('click');
    await page.getByText('The published version is in the feeds.').waitFor();
  } finally {
    await browser.close();
  }
}

// 5.47.1 is the oldest Strapi that package.json claims.
describe.each([
  { strapi: '5.47.1', node: 20, manager: 'npm', from: 'tarball' },
  { strapi: '5.54.0', node: 20, manager: 'pnpm', from: 'git' },
  { strapi: '5.61.0', node: 24, manager: 'npm', from: 'git', isThorough: true },
  { strapi: '5.61.0', node: 24, manager: 'pnpm', from: 'tarball' },
])('Strapi $strapi, Node $node, $manager, from $from', ({ from, isThorough, ...versions }) => {
  let host, app, token;
  const post = (data) =>
    app.get('/api/video-sitemap/videos', { method: 'POST', token, json: { data } });
  afterAll(() => host?.remove());

  test('installs, builds, and publishes with no settings', async () => {
    host = createHost(versions);
    if (versions.manager === 'pnpm' && from === 'git') {
      // pnpm runs a git dependency's build only when told that it may.
      host.edit('pnpm-workspace.yaml', (text) => `${text}\n  "${packed.name}@${FROM.git}": true\n`);
    }
    host.add(FROM[from]);
    host.shell(`node -e "require('${packed.name}')"`);
    host.shell('node node_modules/@strapi/strapi/bin/strapi.js build');
    app = await host.start('start');
    token = await register(app);
    expect([(await post({ title: 'bare' })).status, (await post(video('by-rest'))).status]).toEqual(
      [400, 201]
    );
    await publishInBrowser(app, 'by-hand');
    expect(await listedTitles(app)).toEqual(['by-hand', 'by-rest']);
    const halves = [
      await app.get('/video-sitemap-1-0.xml'),
      await app.get('/video-sitemap-1-1.xml'),
    ];
    expect(
      halves
        .map(({ text }) => text)
        .join('')
        .match(/<url>/g)
    ).toHaveLength(2);
  });
  // Once, since a process can hold only one sharp. pnpm is the stricter about who finds what.
  if (versions.manager === 'pnpm' && versions.node === 20) {
    test("finds the media library's sharp", () => {
      const strapi = { dirs: { app: { root: host.directory } } };
      expect(sharpOf(strapi).versions).toHaveProperty('vips');
    });
  }
  if (!isThorough) return;

  test("gives back Google's examples and a real Vimeo feed, less the expired", async () => {
    const videos = await realVideos();
    for (const data of videos) expect((await post(data)).status).toBe(201);
    const [sitemap, mrss] = [
      await fetchXml(app, '/video-sitemap.xml'),
      await fetchXml(app, '/video-mrss.xml'),
    ];
    expect(schemaErrors(sitemap.text)).toBe('');
    const current = videos.filter(({ expirationDate }) => !expirationDate);
    expect([videos.length, current.length]).toEqual([15, 13]);
    const all = [...current, video('by-hand'), video('by-rest')];
    for (const [field, inSitemap, inMrss] of [
      ['title', 'video:title', 'media:title'],
      ['description', 'video:description', 'media:description'],
      ['thumbnailLoc', 'video:thumbnail_loc', 'media:thumbnail@url'],
      ['contentLoc', 'video:content_loc', 'media:content@url'],
      ['playerLoc', 'video:player_loc', 'media:player@url'],
      ['duration', 'video:duration', 'media:content@duration'],
      ['uploader', 'video:uploader', 'media:credit'],
    ]) {
      const expected = all.flatMap((data) => (data[field] ? String(data[field]) : [])).sort();
      expect([sitemap.values(inSitemap).sort(), mrss.values(inMrss).sort()]).toEqual([
        expected,
        expected,
      ]);
    }
  });

  test('has types that check a mapping', () => {
    const mapping = (
      field
    ) => `import type { Source, VideoSitemapConfig } from 'strapi-plugin-video-sitemap';
      const source: Source<{ name: string }> = { uid: 'api::a.a', toVideos: (entry) => [{ ${field}: entry.name }] };
      export const config: VideoSitemapConfig = { sources: [source] };`;
    host.edit('src/mapping.ts', () => mapping('duration'));
    expect(() => host.shell('npx tsc --noEmit')).toThrow(
      "'string' is not assignable to type 'number'"
    );
    host.edit('src/mapping.ts', () => mapping('title'));
    expect(host.shell('npx tsc --noEmit')).toBe('');
  });

  test('works under strapi develop, and with the GraphQL plugin', async () => {
    await app.stop();
    host.add(`@strapi/plugin-graphql@${versions.strapi}`);
    app = await host.start('develop');
    await publishInBrowser(app, 'in-develop');
    const graphql = async (query) =>
      (await app.get('/graphql', { method: 'POST', token, json: { query } })).body;
    const refused = await graphql(
      'mutation { createVideoSitemapVideo(data: { title: "bare" }) { documentId } }'
    );
    expect(refused.errors[0].message).toContain('cannot be published');
    const { data } = await graphql(
      '{ videoSitemapVideos(filters: { title: { eq: "in-develop" } }) { title } }'
    );
    expect(data.videoSitemapVideos).toEqual([{ title: 'in-develop' }]);
    expect((await graphql('{ videoSitemapVideos { stamp } }')).errors).toHaveLength(1);
    expect(await listedTitles(app)).toContain('in-develop');
    expect(host.shell('npx tsc --noEmit')).toBe('');
  });
});
