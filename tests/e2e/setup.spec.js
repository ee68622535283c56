const { eventually, fetchXml, listedTitles } = require('../support/feeds');
const { image } = require('../support/library');
const { hasSchemas, schemaErrors } = require('../support/reference');
const { actOn } = require('../support/videos');
const {
  FEEDS_PAGE,
  expect,
  publishForm,
  region,
  review,
  signIn,
  startAdmin,
  test,
} = require('./fixtures');

const ARTICLES = '/admin/content-manager/collection-types/api::article.article';
const SETTINGS_PAGE = '/admin/settings/video-sitemap';
const button = (within, name) => within.getByRole('button', { name, exact: true });

let project;
test.afterEach(({ page }) => page.close().then(project.remove));

async function openNewApp(page, settings) {
  const started = await startAdmin(settings);
  ({ project } = started);
  await signIn(page, started.app, await started.app.owner());
  return started.app;
}

async function attach(page, label, file) {
  await page
    .getByRole('region', { name: label })
    .getByRole('button', { name: /Click to add an asset/ })
    .click();
  await page.getByRole('button', { name: 'Add more assets' }).first().click();
  await page.getByRole('dialog').locator('input[type=file]').setInputFiles(file);
  await page.getByRole('button', { name: /^Upload 1 asset/ }).click();
  await button(page, 'Finish').click();
}

test('with no config, an embed and an upload get from an article into a valid sitemap', async ({
  page,
}) => {
  const app = await openNewApp(page, {});
  const data = {
    title: 'Baking rye',
    slug: 'rye',
    body: 'How to bake it.\n\nhttps://youtu.be/aaaaaaaaaaa',
  };
  await actOn(app, 'api::article.article', 'create', { data, status: 'published' });

  await page.getByRole('link', { name: 'Video feeds' }).click();
  await page.getByRole('link', { name: 'Find the videos in your content' }).click();
  await button(page, 'Add a source').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('main content');
  await dialog.getByLabel('Website').fill('https://www.example.com');
  await dialog.getByLabel('Page pattern').fill('/blog/:slugg');
  await button(dialog, 'Find videos').click();
  await expect(dialog).toContainText('"slugg" is not a public attribute');
  await dialog.getByLabel('Page pattern').fill('/blog/:slug');
  await button(dialog, 'More options').click();
  await button(dialog, 'Find videos').click();
  await expect(dialog.getByRole('status')).toContainText('https://www.example.com/blog/rye');
  await review(page, 'source');
  await dialog.getByLabel('Page pattern').press('Enter');
  await expect(region(page, 'Sources')).toContainText('/blog/:slug');
  await review(page, 'settings');
  await eventually(async () => (await fetchXml(app, '/video-sitemap.xml')).values('url').length);

  await page.goto(`${app.url}${ARTICLES}/create`);
  const panel = page.locator('[data-video-panel=entry]');
  await expect(panel).toContainText('when it is published');
  await page.locator('[name=title]').fill('Inside the oven');
  await page.locator('[name=slug]').fill('oven');
  const mp4 = Buffer.from('0000001866747970' + '6d70343200000000' + '6d70343269736f6d', 'hex');
  await attach(page, 'video', { name: 'oven.mp4', mimeType: 'video/mp4', buffer: mp4 });
  await publishForm(page);
  await expect(panel).toContainText('Add an image to the entry');
  await review(page, 'entry-broken');
  await attach(page, 'cover', {
    name: 'oven.png',
    mimeType: 'image/png',
    buffer: await image(320, 180),
  });
  await publishForm(page);
  await expect(panel).toContainText('Listed');

  const { text, values } = await fetchXml(app, '/video-sitemap.xml');
  expect(await listedTitles(app)).toEqual(['Baking rye', 'Inside the oven']);
  expect([values('video:player_loc'), values('video:content_loc')]).toEqual([
    ['https://www.youtube.com/embed/aaaaaaaaaaa'],
    [expect.stringContaining(`${app.url}/uploads/oven_`)],
  ]);
  if (hasSchemas) expect(schemaErrors(text)).toBe('');
});

test('addresses, feeds and schedules are set on the page, but for what the file gives', async ({
  page,
}) => {
  const app = await openNewApp(page, {
    siteUrl: 'https://www.example.com',
    feeds: { news: { category: 'News' } },
  });
  await page.goto(app.url + SETTINGS_PAGE);
  const addresses = region(page, 'Addresses');
  await expect(addresses.getByLabel('Website')).toBeDisabled();
  await expect(region(page, 'Named feeds')).toContainText('Set in config/plugins.');
  await addresses.getByLabel('Media library').fill('cms.example.com');
  await page.keyboard.press('Enter');
  await expect(addresses).toContainText('This must be an http(s) URL');
  await addresses.getByLabel('Media library').fill('https://old.example.com');
  await page.keyboard.press('Enter');
  await expect(button(addresses, 'Save')).toBeDisabled();

  await page.getByLabel('API key').fill('hush');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('API key')).toHaveValue('••••••••');

  const dialog = page.getByRole('dialog');
  await button(page, 'Add a feed').press('Enter');
  await button(dialog, 'Save').click();
  await expect(dialog).toContainText('This is a required field');
  await dialog.getByLabel('Name', { exact: true }).fill('partner');
  const onlyFiles = dialog.getByRole('checkbox', { name: 'Only videos with a file' });
  await onlyFiles.click();
  await review(page, 'named-feed');
  await button(dialog, 'Save').click();
  await button(page, 'Edit partner').click();
  await expect(onlyFiles).toBeChecked();
  await page.keyboard.press('Escape');
  expect((await app.get('/video-partner-mrss.xml')).status).toBe(200);
  await button(page, 'Remove partner').click();
  await button(page, 'Confirm').click();
  await expect(region(page, 'Named feeds')).not.toContainText('partner');

  await button(page, 'Add a schedule').click();
  await dialog.getByLabel('Name').fill('channel');
  await dialog.getByLabel('URL').fill('https://partner.example.com/feed.xml');
  await review(page, 'schedule');
  await button(dialog, 'Save').click();
  await expect(region(page, 'Scheduled imports')).toContainText('every 60 minutes');

  await page.goto(app.url + FEEDS_PAGE);
  await review(page, 'media-address');
  await button(page, 'Use this address').click();
  await expect(region(page, /another address/)).toHaveCount(0);
  expect((await app.admin('GET', '/video-sitemap/bases')).body.data.mediaUrl).toBe(app.url);
});
