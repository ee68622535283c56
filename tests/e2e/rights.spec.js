const { fetchXml, listedTitles } = require('../support/feeds');
const { act, actOn, publish, seed, video } = require('../support/videos');
const {
  FEEDS_PAGE,
  LAPTOP,
  LIST,
  PHONE,
  expect,
  fieldOf,
  inputOf,
  panelOf,
  review,
  test,
} = require('./fixtures');

test.use({ viewport: LAPTOP });

const rule = (relationship, ...countries) => ({ restriction: { relationship, countries } });
const rulesIn = async (app) =>
  (await fetchXml(app, '/video-sitemap.xml')).values('video:restriction').sort();

test('rules that differ are shown, and a country is hidden without erasing them', async ({
  editor: page,
  app,
}) => {
  await publish(app, video('open'));
  await publish(app, video('only', rule('allow', 'DE', 'FR')));
  await publish(app, video('except', rule('deny', 'US')));
  await page.goto(app.url + LIST);
  await expect(page.getByRole('row', { name: /only/ })).toContainText('Germany and France only');
  await page.getByRole('checkbox', { name: 'Select all entries' }).click();
  await review(page, 'rights-list-phone', PHONE);
  await expect(page.getByRole('button', { name: 'Set expiry' })).toBeInViewport({ ratio: 1 });
  await review(page, 'rights-list', LAPTOP);
  await page.getByRole('button', { name: 'Set countries' }).click();
  const dialog = page.getByRole('dialog');
  const apply = dialog.getByRole('button', { name: 'Apply' });
  await expect(dialog).toContainText('The 3 videos differ');
  await dialog.getByRole('radio', { name: 'Replace the rule' }).click();
  await expect(apply).toBeDisabled();
  await dialog.getByRole('radio', { name: 'Also hide in' }).press('Space');
  await dialog.getByRole('textbox').pressSequentially('germany\n');
  const live = dialog.getByRole('checkbox', { name: 'Also the live versions' });
  await live.press('Space');
  for (const [name, size] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
    await review(page, `rights-mixed-${name}`, size);
    for (const part of [
      apply,
      live,
      dialog.getByText('Hidden in Germany, and elsewhere as before.'),
    ]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    await dialog.getByRole('button', { name: 'Remove Germany' }).scrollIntoViewIfNeeded();
  }
  await apply.press('Enter');
  await expect(page.getByText('Changed 3 drafts and 3 live videos.')).toBeVisible();
  expect(await rulesIn(app)).toEqual(['DE', 'FR', 'US DE']);
});

test('a count leads to a search, and all that it finds get an expiry', async ({
  editor: page,
  app,
}) => {
  await seed(app, 60, {
    vary: (n) => ({ restriction: n % 2 ? { relationship: 'deny', countries: ['DE'] } : null }),
  });
  await page.goto(app.url + FEEDS_PAGE);
  await page.getByRole('link', { name: '60 Listed' }).press('Enter');
  await expect(page.getByText('60 videos found')).toBeVisible();
  await page.getByRole('combobox', { name: 'Country' }).press('Enter');
  await page.getByRole('option', { name: 'Germany' }).click();
  await expect(page.getByText('30 videos found')).toBeVisible();
  await page.getByRole('button', { name: 'Set expiry' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Expiration date: date').fill(new Date().toISOString().slice(0, 10));
  await dialog.getByLabel('Expiration date: time').fill('23:59:59');
  await dialog.getByRole('checkbox', { name: 'Also the live versions' }).click();
  await review(page, 'rights-expiry');
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText('Changed 30 drafts and 30 live videos.')).toBeVisible();

  await page.goto(`${app.url}${LIST}`);
  await page.getByRole('link', { name: 'Find by rights' }).click();
  await page.getByRole('combobox', { name: 'Expires' }).click();
  await page.getByRole('option', { name: 'This month' }).click();
  await expect(page.getByText('30 videos found')).toBeVisible();
  await expect(page.getByRole('row').nth(1)).toContainText(/Expires .*11:59 PM UTC/);
  await review(page, 'find');
  await review(page, 'find-phone', PHONE);
});

test('a translation of one file is told of its page and its rights, and shares them', async ({
  editor: page,
  app,
}) => {
  const { documentId } = await publish(app, video('a'));
  await act(app, 'update', {
    documentId,
    locale: 'fr',
    data: video('a', { title: 'Pain' }),
    status: 'published',
  });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await expect(fieldOf(page, 'loc')).toContainText('The translation in fr has this page too');
  await inputOf(page, 'loc').fill('/en/a');
  await expect(fieldOf(page, 'loc')).not.toContainText('The translation');
  const countries = fieldOf(page, 'restriction');
  await countries.getByRole('radio', { name: 'Only in' }).click();
  await countries.getByRole('textbox').pressSequentially('canada\n');
  const warning = panelOf(page).getByRole('group', { name: /other rights/ });
  await expect(warning).toContainText('fr: Shown in search in every country.');
  await warning.scrollIntoViewIfNeeded();
  await review(page, 'translations');
  await warning.getByRole('checkbox').press('Space');
  await warning.getByRole('button', { name: 'Give them mine' }).press('Enter');
  await expect(warning).toHaveCount(0);
  expect(await rulesIn(app)).toEqual(['CA']);
  await expect(inputOf(page, 'loc')).toHaveValue('/en/a');
  await countries.getByRole('radio', { name: 'Everywhere', exact: true }).click();
  await warning.getByRole('button', { name: 'Use theirs' }).click();
  await expect(countries).toContainText('in Canada only');
});

test("a bulk unpublish names the source's video that it leaves", async ({ editor: page, app }) => {
  const clips = [
    { file: 'https://cdn.example.com/a.mp4', thumbnail: 'https://img.example.com/a.jpg' },
  ];
  await actOn(app, 'api::article.article', 'create', {
    data: { title: 'Story', slug: 'story', body: 'Text.', clips },
    status: 'published',
  });
  await publish(app, video('mine'));
  await page.goto(app.url + LIST);
  await page.getByRole('checkbox', { name: 'Select all entries' }).click();
  await page.getByRole('button', { name: 'Unpublish' }).click();
  const dialog = page.getByRole('alertdialog');
  await expect(dialog).toContainText(
    'One video follows another entry, and is left out of this: “Story”'
  );
  await page.screenshot({ path: 'test-results/screens/bulk-sourced.png', animations: 'disabled' });
  await dialog.getByRole('button', { name: /Confirm|Unpublish/ }).click();
  await expect(page.getByRole('row', { name: /mine/ })).toContainText('Draft');
  expect(await listedTitles(app)).toEqual(['Story']);
});
