const { eventually } = require('../support/feeds');
const { upload } = require('../support/library');
const { act, video } = require('../support/videos');
const {
  LAPTOP,
  LIST,
  PHONE,
  expect,
  fieldOf,
  inputOf,
  panelOf,
  paste,
  publishForm,
  region,
  review,
  test,
} = require('./fixtures');

test.use({ viewport: LAPTOP });

const centre = (locator) =>
  locator.evaluate((element) => element.scrollIntoView({ block: 'center' }));

test('key moments, captions and a broadcast go from the form to JSON-LD', async ({
  editor: page,
  app,
}) => {
  await upload(app, 'bread.fr.vtt', 30, { mimetype: 'text/vtt' });
  const data = video('a', {
    duration: 300,
    description: 'Bake with us.\n0:00 Mixing\n1:05 Kneading',
  });
  const { documentId } = await act(app, 'create', { data });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await page.getByRole('button', { name: 'Use the 2 chapters in the description' }).press('Enter');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Start of key moment 3')).toBeFocused();
  await paste(page, page.getByLabel('Start of key moment 3'), '2:00 - Resting\n9:00 - Baking');
  await expect(fieldOf(page, 'keyMoments')).toContainText('starts at 9:00, when the video is over');
  await page.getByLabel('Start of key moment 4').fill('4:00');
  await expect(panelOf(page)).toContainText('0:00 Mixing1:05 Kneading2:00 Resting4:00 Baking');

  await fieldOf(page, 'captionTracks')
    .getByRole('button', { name: /Media library/ })
    .click();
  await page.getByRole('dialog').getByRole('checkbox', { name: 'bread.fr.vtt' }).click();
  await page.getByRole('button', { name: 'Finish' }).click();
  await expect(page.getByLabel('Language of captions 1')).toHaveValue('fr');
  await page.getByRole('button', { name: 'Add captions' }).click();
  await page.keyboard.type('https://cdn.example.com/a.srt');
  await page.keyboard.press('Tab');
  await page.keyboard.type('en');
  for (const [name, size] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
    await page.setViewportSize(size);
    await centre(fieldOf(page, 'keyMoments'));
    await review(page, `moments-${name}`);
  }

  await expect(fieldOf(page, 'broadcastStart').or(fieldOf(page, 'downloadLoc'))).toHaveCount(0);
  await centre(fieldOf(page, 'live'));
  await review(page, 'no-broadcast');
  await fieldOf(page, 'live').getByRole('combobox').click();
  await page.getByRole('option', { name: 'Yes' }).click();
  await inputOf(page, 'broadcastStart').fill('2090-01-01 18:00');
  await expect(panelOf(page)).toContainText('A broadcast needs both');
  await inputOf(page, 'broadcastEnd').fill('2090-01-01 19:00');
  await review(page, 'broadcast');
  expect(await publishForm(page)).toBe(200);
  const [object] = (await app.get('/api/video-sitemap/json-ld?page=/watch/a')).body;
  expect(object).toMatchObject({
    hasPart: [0, 65, 120, 240].map((startOffset) => ({ startOffset })),
    caption: [{ inLanguage: 'fr' }, { inLanguage: 'en' }],
    publication: { endDate: '2090-01-01T19:00:00Z' },
  });
});

test("a partner's feed and a webhook are set up on the settings page", async ({
  editor: page,
  app,
  mock,
}) => {
  mock.routes['/hook'] = {};
  await app.run(
    ({ strapi }, url) =>
      strapi.get('webhookStore').createWebhook({ name: 'Rebuild', url, headers: {}, events: [] }),
    `${mock.url}/hook`
  );
  await page.goto(`${app.url}/admin/settings/video-sitemap`);
  await page.getByRole('button', { name: 'Add a feed' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name', { exact: true }).fill('msn');
  await dialog.getByLabel('Categories').fill('News, politics\nSport');
  await dialog.getByRole('checkbox', { name: 'fr', exact: true }).click();
  await review(page, 'partner-feed');
  await dialog.getByRole('checkbox', { name: /whole file/ }).click();
  await dialog.getByRole('checkbox', { name: /latest changes/ }).click();
  await dialog.getByLabel('Days to keep').fill('30');
  await dialog.getByLabel('User name').fill('msn');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('This is a required field');
  await dialog.getByLabel('Password').fill('open sesame');
  await review(page, 'partner-feed-below');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Edit msn' }).click();
  await expect(dialog.getByLabel('Password')).toHaveValue('••••••••');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await region(page, 'Webhooks').getByRole('checkbox', { name: 'Rebuild' }).click();
  await expect(region(page, 'Webhooks').getByRole('checkbox')).toBeChecked();
  await review(page, 'webhooks');

  const { documentId } = await act(app, 'create', {
    data: video('a', { category: 'News, politics' }),
    locale: 'fr',
  });
  await page.goto(`${app.url}${LIST}/${documentId}?plugins[i18n][locale]=fr`);
  await inputOf(page, 'downloadLoc').fill('https://private.example.com/a.mp4');
  expect(await publishForm(page)).toBe(200);
  const headers = { authorization: `Basic ${btoa('msn:open sesame')}` };
  expect((await app.get('/video-msn-mrss.xml', { headers })).text).toContain('private.example.com');
  await eventually(() => mock.requests.some(({ path }) => path === '/hook'));
  const changes = [
    { group: 'feeds', name: 'msn', value: null },
    { name: 'webhooks', value: null },
  ];
  await app.admin('POST', '/video-sitemap/settings', { changes });
});
