const { fetchXml, listedTitles } = require('../support/feeds');
const { UID } = require('../support/strapi');
const { act, publish, seed, video } = require('../support/videos');
const {
  FEEDS_PAGE,
  LIST,
  expect,
  inputOf,
  panelOf,
  region,
  review,
  signIn,
  test,
} = require('./fixtures');

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

test('the bulk action restricts live videos without publishing pending changes', async ({
  editor: page,
  app,
}) => {
  await publish(app, video('clean'));
  const { documentId } = await publish(app, video('edited'));
  await act(app, 'update', { documentId, data: { title: 'pending title' } });
  await act(app, 'create', { data: video('unpublished') });

  await page.goto(app.url + LIST);
  await expect(page.getByRole('row', { name: /clean/ })).toContainText('Listed');
  await page.getByRole('checkbox', { name: 'Select all entries' }).click();
  await review(page, 'list');
  await page.getByRole('button', { name: 'Set countries' }).click();
  const dialog = page.getByRole('dialog');
  for (const name of ['Everywhere except', 'Only in']) {
    await dialog.getByRole('radio', { name }).click();
    await expect(dialog.getByRole('button', { name: 'Apply' })).toBeDisabled();
  }
  await dialog.getByRole('textbox').pressSequentially('germ\n');
  await expect(dialog).toContainText('keep their present rights in the feeds');
  await dialog.getByRole('checkbox', { name: 'Also the live versions' }).click();
  await review(page, 'bulk');
  await dialog.getByRole('button', { name: 'Apply' }).click();

  await expect(page.getByText('Changed 3 drafts and 2 live videos.')).toBeVisible();
  expect((await fetchXml(app, '/video-sitemap.xml')).values('video:restriction')).toEqual([
    'DE',
    'DE',
  ]);
  expect(await listedTitles(app)).toEqual(['clean', 'edited']);
  await expect(page.getByRole('row', { name: /clean/ })).toContainText('Published');
  await expect(page.getByRole('row', { name: /pending title/ })).toContainText('Modified');
  await expect(page.getByRole('button', { name: 'Set countries' })).toHaveCount(0);
});

test('the feeds page guides a first visit, then counts, explains and regenerates', async ({
  editor: page,
  app,
}) => {
  await page.getByRole('link', { name: 'Video feeds' }).click();
  await expect(page.getByRole('link', { name: 'Create a video' })).toBeVisible();
  await review(page, 'first-visit');

  await seed(app, 1480);
  await publish(app, video('Braiding brioche', { publicationDate: inDays(30) }));
  await publish(app, video('Festival stream', { expirationDate: inDays(2) }));
  await publish(app, video('Last year', { expirationDate: inDays(-2) }));
  await act(app, 'create', { data: { title: 'Unfinished' } });
  await app.run(({ rows }) =>
    rows.updateMany({
      where: { documentId: 'doc7' },
      data: { title: 'Shaping baguettes', thumbnailLoc: null },
    })
  );
  await page.reload();
  for (const name of [
    '1,480 Listed',
    '1 Scheduled',
    '1 Expiring within a week',
    '1 Expired',
    '1 Drafts',
    '1 Left out',
  ]) {
    await expect(page.getByRole('link', { name })).toBeVisible();
  }
  await expect(region(page, /What was left out/)).toContainText('Thumbnail URL: This is required.');
  await expect(region(page, 'Feed URLs')).toContainText('pages are on www.example.com');
  await expect(region(page, 'Sitemap files').getByRole('row')).toHaveCount(3);
  await review(page, 'feeds');
  await page.getByRole('button', { name: 'Copy Line for robots.txt' }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    `Sitemap: ${app.url}/video-sitemap.xml`
  );

  await app.run(({ strapi }) =>
    strapi.db
      .connection('video_sitemap_videos')
      .where('document_id', 'doc7')
      .update({ thumbnail_loc: 'https://img.example.com/7.jpg' })
  );
  await page.getByRole('button', { name: 'Regenerate now' }).click();
  await expect(page.getByRole('link', { name: '1,481 Listed' })).toBeVisible();
  await review(page, 'feeds-below');
  await page.getByRole('link', { name: '1 Scheduled' }).click();
  await page.getByRole('link', { name: 'Braiding brioche' }).click();
  await expect(panelOf(page)).toContainText('Scheduled until');
});

test("a source's broken video shows on the feeds page, with a link to its entry", async ({
  editor: page,
  app,
}) => {
  await app.run(({ strapi }) => {
    const data = {
      title: 'No picture',
      slug: 'b',
      body: 'Text.',
      clips: [{ file: 'https://cdn.example.com/b.mp4' }],
    };
    return strapi.documents('api::article.article').create({ data, status: 'published' });
  });
  await page.goto(app.url + FEEDS_PAGE);
  await page.getByRole('button', { name: 'Sync now' }).click();
  await expect(region(page, 'Sources')).toContainText('1 with problems');
  await expect(region(page, /What was left out/)).toContainText('Add an image to the entry');
  await review(page, 'sources');
  await page.getByRole('link', { name: 'Open the source entry' }).click();
  await expect(page.locator('[name=slug]')).toHaveValue('b');
});

test('checks run for one video and for all, and findings stay until a check clears them', async ({
  editor: page,
  app,
  mock,
}) => {
  mock.routes['/watch'] = { body: '<meta name="robots" content="noindex">' };
  const urls = {
    loc: `${mock.url}/watch`,
    thumbnailLoc: `${mock.url}/bread.svg`,
    contentLoc: `${mock.url}/gone.mp4`,
  };
  await publish(app, video('Hard to reach', urls));
  await page.goto(`${app.url}${FEEDS_PAGE}?tab=check`);
  await page.getByRole('button', { name: 'Check all listed videos' }).click();
  await expect(page.getByText('0 passed, 1 with problems, 0 could not be checked.')).toBeVisible();
  await page.reload();
  await expect(page.getByText(/Video file URL: Not found \(404\)/)).toBeVisible();
  await review(page, 'check');
  await page.goto(app.url + LIST);
  await expect(page.getByRole('row', { name: /Hard to reach/ })).toContainText('See the check of');
  await review(page, 'list-findings');
  await page.getByRole('gridcell', { name: 'Hard to reach' }).click();
  await expect(panelOf(page)).toContainText('This is marked noindex');
  await expect(panelOf(page)).toContainText(`${mock.url}/watch, checked`);
  await panelOf(page).getByText('This is marked noindex').scrollIntoViewIfNeeded();
  await review(page, 'findings');

  mock.routes['/watch'] = { body: '<video src="/gone.mp4"></video>' };
  mock.routes['/gone.mp4'] = { body: Buffer.alloc(64), headers: { 'content-type': 'video/mp4' } };
  await panelOf(page).getByRole('button', { name: 'Check the URLs' }).press('Enter');
  await expect(panelOf(page)).toContainText('The check found nothing wrong.');
  await page.goto(`${app.url}${FEEDS_PAGE}?tab=check`);
  await expect(page.getByRole('button', { name: 'Check all listed videos' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Hard to reach' })).toHaveCount(0);
});

test('a role without the permissions sees no feeds page, bulk action or check', async ({
  page,
  app,
}) => {
  const { documentId } = await publish(app, video('a'));
  const properties = { fields: Object.keys(video('a')), locales: ['en'] };
  await signIn(
    page,
    app,
    await app.createAdmin([
      { action: 'plugin::content-manager.explorer.read', subject: UID, properties },
    ])
  );
  await expect(page.getByRole('link', { name: 'Content Manager' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Video feeds' })).toHaveCount(0);
  await page.goto(app.url + FEEDS_PAGE);
  await expect(page.getByText("You don't have the permissions")).toBeVisible();

  await page.goto(app.url + LIST);
  await page.getByRole('checkbox', { name: 'Select all entries' }).click();
  await expect(page.getByText('1 entry selected')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Set countries' })).toHaveCount(0);
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await expect(panelOf(page)).toContainText('The published version is in the feeds.');
  await expect(inputOf(page, 'title')).toBeDisabled();
  await expect(page.getByRole('button', { name: 'Check the URLs' })).toHaveCount(0);
});
