const { COUNTRY_PRESETS } = require('../../server/src/shared/video/countries');
const { fetchXml, listedTitles } = require('../support/feeds');
const { EVERY_FIELD, act, publish, video } = require('../support/videos');
const {
  LIST,
  expect,
  fieldOf,
  inputOf,
  panelOf,
  paste,
  publishForm,
  review,
  test,
} = require('./fixtures');

test('from an empty form, through errors and a restriction, to the public XML', async ({
  editor: page,
  app,
  mock,
}) => {
  await page.goto(`${app.url}${LIST}/create`);
  const panel = panelOf(page);
  await expect(panel).toContainText('Still to fill in');
  await expect(page.locator('[data-strapi-field-error]')).toHaveCount(0);
  await review(page, 'empty-form');

  const title = inputOf(page, 'title');
  await title.fill('x'.repeat(99));
  await title.pressSequentially('yz');
  await expect(fieldOf(page, 'title')).toContainText('101 / 100');
  await expect(fieldOf(page, 'title')).toContainText('Shorten it to 100');
  await expect(title).toBeFocused();
  await title.fill('Baking a rye loaf');
  await expect(fieldOf(page, 'title')).not.toContainText('Shorten');

  await inputOf(page, 'description').fill(
    'From starter to crust: mixing, shaping & baking a dark rye.'
  );
  await inputOf(page, 'loc').fill('/watch/rye');
  await inputOf(page, 'thumbnailLoc').fill(`${mock.url}/bread.svg`);
  await expect(panel.getByRole('img', { name: 'Thumbnail' })).toHaveAttribute(
    'src',
    /^data:image\/svg/
  );
  expect(await publishForm(page)).toBe(400);
  await expect(fieldOf(page, 'contentLoc')).toContainText('Give the video file, or a player URL.');
  await inputOf(page, 'playerLoc').fill('https://youtu.be/abcDEF_-123');
  await expect(fieldOf(page, 'contentLoc')).not.toContainText('Give the video file, or');

  await inputOf(page, 'duration').fill('soon');
  await title.focus();
  await panel.getByRole('button', { name: /^Duration: Give a time/ }).click();
  await expect(inputOf(page, 'duration')).toBeFocused();
  await review(page, 'errors');
  await inputOf(page, 'duration').fill('PT2M5S');

  await paste(page, inputOf(page, 'tags'), 'bread, rye,bread\nold');
  await inputOf(page, 'tags').pressSequentially('baking\n');
  await page.getByRole('button', { name: 'Remove old' }).click();

  const countries = fieldOf(page, 'restriction');
  await countries.getByRole('radio', { name: 'Only in' }).click();
  await expect(countries).toContainText('Choose at least one country');
  const search = countries.getByRole('textbox', { name: 'Search countries' });
  await search.pressSequentially('UK\n');
  await countries.getByRole('button', { name: 'Remove United Kingdom' }).click();
  await paste(page, search, 'ca, XX');
  await expect(countries).toContainText('not country codes: XX');
  await search.fill('mexi');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Space');
  await search.fill('');
  const platforms = fieldOf(page, 'platform');
  await platforms.getByRole('radio', { name: 'Everywhere except' }).click();
  await platforms.getByRole('checkbox', { name: 'Mobile' }).click();
  for (const editor of [countries, platforms]) {
    await expect(editor).toContainText('Shown in search in Canada and Mexico only, on web and TV.');
  }

  await page.getByRole('button', { name: 'Add a price' }).click();
  await page.getByLabel('Amount of price 1').fill('1,99');
  await expect(fieldOf(page, 'prices')).toContainText('Price 1: give an ISO 4217');
  await page.getByLabel('Currency of price 1').fill('eur');
  await inputOf(page, 'viewCount').fill('5000000000');
  await fieldOf(page, 'familyFriendly').getByRole('combobox').click();
  await page.getByRole('option', { name: 'No', exact: true }).click();
  await review(page, 'prices');

  expect(await publishForm(page)).toBe(200);
  await expect(panel).toContainText('The published version is in the feeds.');
  const sitemap = await fetchXml(app, '/video-sitemap.xml');
  const tags = [
    'title',
    'player_loc',
    'duration',
    'tag',
    'restriction',
    'platform',
    'view_count',
    'family_friendly',
  ];
  expect(tags.map((tag) => sitemap.values(`video:${tag}`).join())).toEqual([
    'Baking a rye loaf',
    'https://www.youtube.com/embed/abcDEF_-123',
    '125',
    'bread,rye,baking',
    'CA MX',
    'mobile',
    '5000000000',
    'no',
  ]);
  expect((await fetchXml(app, '/video-mrss.xml')).values('media:price@price')).toEqual(['1.99']);

  await page.reload();
  await expect(inputOf(page, 'duration')).toHaveValue('2:05');
  await countries.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  await review(page, 'restriction');
  await panel.getByRole('button', { name: 'Show XML and JSON-LD' }).click();
  for (const [tab, path] of [
    ['mRSS', '/video-mrss.xml'],
    ['Sitemap', '/video-sitemap.xml'],
  ]) {
    await page.getByRole('tab', { name: tab }).click();
    expect((await fetchXml(app, path)).text).toContain(
      (await page.locator('pre').innerText()).replaceAll('\n', '')
    );
  }
  await review(page, 'xml');
});

test('opening and publishing a video changes none of its values', async ({ editor: page, app }) => {
  const { documentId } = await act(app, 'create', { data: EVERY_FIELD });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await expect(panelOf(page)).toContainText('Ready to publish.');
  await inputOf(page, 'publicationDate').focus();
  await inputOf(page, 'title').focus();
  await expect(page.getByRole('button', { name: 'Save' })).toBeDisabled();
  expect(await publishForm(page)).toBe(200);
  expect(await act(app, 'findOne', { documentId, status: 'published' })).toMatchObject(EVERY_FIELD);
});

test('a date picked in the future schedules the video', async ({ editor: page, app }) => {
  const { documentId } = await act(app, 'create', { data: video('a') });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await inputOf(page, 'publicationDate').pressSequentially('2090-03-04');
  await page.keyboard.press('Enter');
  await expect(panelOf(page)).toContainText('held back until this date');
  expect(await publishForm(page)).toBe(200);
  await expect(panelOf(page)).toContainText('Scheduled until Mar 4, 2090');
  expect(await listedTitles(app)).toEqual([]);
});

test('a second locale is published by itself, and a duplicate is pointed out', async ({
  editor: page,
  app,
}) => {
  const { documentId } = await publish(app, video('english'));
  await page.goto(`${app.url}${LIST}/${documentId}?plugins[i18n][locale]=fr`);
  await expect(panelOf(page)).toContainText('In no feed until it is published.');
  for (const [name, value] of Object.entries(video('english'))) {
    await inputOf(page, name).fill(value);
  }
  await expect(panelOf(page)).toContainText('This page has the same video twice.');
  await inputOf(page, 'loc').fill('/fr/pain');
  await inputOf(page, 'title').fill('Pain de seigle');
  expect(await publishForm(page)).toBe(200);
  await expect(panelOf(page)).toContainText('The published version is in the feeds.');
  expect(await listedTitles(app)).toEqual(['Pain de seigle', 'english']);
});

test('presets add their countries, a click ticks its own row, and all can be cleared', async ({
  editor: page,
  app,
}) => {
  await page.goto(`${app.url}${LIST}/create`);
  const countries = fieldOf(page, 'restriction');
  await countries.getByRole('radio', { name: 'Everywhere except' }).click();
  const rows = countries.getByRole('checkbox');
  await countries.getByRole('textbox').press('ArrowDown');
  for (let row = 0; row < 30; row++) await page.keyboard.press('ArrowDown');
  await expect(rows.nth(30)).toBeFocused();
  await rows.nth(30).hover();
  await page.mouse.wheel(0, 10_000);
  await expect(rows).toHaveCount(249);
  await expect(countries.getByRole('checkbox', { name: 'Zimbabwe' })).toBeInViewport();
  await countries.getByRole('textbox').fill('a');
  await expect(rows.first()).toBeInViewport();
  await countries.getByRole('textbox').fill('');
  await countries.getByRole('checkbox', { name: 'Albania' }).click({ position: { x: 10, y: 18 } });
  await expect(countries).toContainText('everywhere except Albania,');
  await countries.getByRole('button', { name: 'EEA' }).click();
  await expect(countries).toContainText(`except ${COUNTRY_PRESETS.eea.length + 1} countries`);
  await inputOf(page, 'title').press('Enter');
  await expect(countries).toContainText('except 31 countries');
  await countries.getByRole('button', { name: 'Clear all' }).click();
  await expect(countries).toContainText('Shown in search in every country, on every platform.');
});

test("a source's video takes an override until that is reset, and links to its entry", async ({
  editor: page,
  app,
}) => {
  const documentId = await app.run(async ({ strapi, videos }) => {
    const clips = [
      { file: 'https://cdn.example.com/a.mp4', thumbnail: 'https://img.example.com/a.jpg' },
    ];
    const data = { title: 'An article', slug: 'a', body: 'Text.', clips };
    await strapi.documents('api::article.article').create({ data, status: 'published' });
    return (await videos.findFirst()).documentId;
  });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await expect(inputOf(page, 'loc')).toBeDisabled();
  await inputOf(page, 'title').fill('My own');
  expect(await publishForm(page)).toBe(200);
  await expect(panelOf(page).getByRole('button', { name: /^Reset/ })).toHaveCount(1);
  await page.getByRole('button', { name: 'More document actions' }).click();
  await expect(page.getByRole('menuitem', { name: 'Unpublish', exact: true })).toBeDisabled();
  await page.keyboard.press('Escape');
  await review(page, 'sourced');
  await panelOf(page).getByRole('button', { name: 'Reset Title' }).press('Enter');
  await expect(inputOf(page, 'title')).toHaveValue('An article');
  await page.goto(`${app.url}${LIST}/${documentId}?plugins[i18n][locale]=fr`);
  await expect(inputOf(page, 'loc')).toBeDisabled();
  await expect(page.getByRole('textbox', { name: 'Video link' })).toHaveCount(0);
  await page.goBack();
  await panelOf(page).getByRole('link', { name: 'Open the source entry' }).click();
  await expect(page.locator('[name=slug]')).toHaveValue('a');
});

test('the panel follows an unpublish', async ({ editor: page, app }) => {
  const { documentId } = await publish(app, video('a'));
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await expect(panelOf(page)).toContainText('The published version is in the feeds.');
  await page.getByRole('button', { name: 'More document actions' }).click();
  await page.getByRole('menuitem', { name: 'Unpublish', exact: true }).click();
  await expect(panelOf(page)).toContainText('In no feed until it is published.');
});

test('a typed tag does not swallow the next click, and 1,299 is no price', async ({
  editor: page,
  app,
}) => {
  await page.goto(`${app.url}${LIST}/create`);
  await inputOf(page, 'tags').fill('rye');
  const only = fieldOf(page, 'restriction').getByRole('radio', { name: 'Only in' });
  await only.click({ delay: 100 });
  await expect(only).toBeChecked();
  await expect(page.getByRole('button', { name: 'Remove rye' })).toBeVisible();

  await page.getByRole('button', { name: 'Add a price' }).click();
  await page.getByLabel('Currency of price 1').fill('EUR');
  await page.getByLabel('Amount of price 1').fill('1,299');
  await expect(fieldOf(page, 'prices')).toContainText('Price 1: give an amount');
  await page.getByLabel('Amount of price 1').fill('1,29');
  await expect(fieldOf(page, 'prices')).not.toContainText('Price 1: give an amount');
  await page.getByRole('button', { name: 'Remove price 1' }).click();
  await expect(page.getByRole('button', { name: 'Add a price' })).toBeFocused();
});

test('a form that was open while a country rule was set keeps the rule at Publish', async ({
  editor: page,
  app,
}) => {
  const { documentId } = await publish(app, video('open', { tags: ['rye'], duration: 5 }));
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await inputOf(page, 'title').fill('Mine');
  const value = { relationship: 'allow', countries: ['CA'] };
  const videos = [{ documentId, locale: 'en' }];
  await app.admin('POST', '/video-sitemap/restrict', {
    videos,
    field: 'restriction',
    value,
    applyToLive: true,
  });
  await app.rest('PUT', `/${documentId}`, { tags: ['theirs'] });
  await inputOf(page, 'duration').fill('');

  expect(await publishForm(page)).toBe(200);
  const { values } = await fetchXml(app, '/video-sitemap.xml');
  const tags = ['title', 'restriction', 'tag', 'duration'].map((name) => values(`video:${name}`));
  expect(tags).toEqual([['Mine'], ['CA'], ['theirs'], []]);
  await expect(fieldOf(page, 'restriction')).toContainText('in Canada only');

  // The form now starts from what it was shown, so its editor can lift the rule.
  await fieldOf(page, 'restriction')
    .getByRole('radio', { name: 'Everywhere', exact: true })
    .click();
  expect(await publishForm(page)).toBe(200);
  expect((await fetchXml(app, '/video-sitemap.xml')).values('video:restriction')).toEqual([]);
});
