const { fetchXml, listedTitles } = require('../support/feeds');
const { manager } = require('../support/roles');
const { UID, VIDEO_SCHEMA } = require('../support/strapi');
const { act, publish, video } = require('../support/videos');
const {
  LAPTOP,
  LIST,
  PHONE,
  expect,
  fieldOf,
  inputOf,
  panelOf,
  publishForm,
  review,
  signIn,
  startAdmin,
  test,
} = require('./fixtures');

test.use({ timezoneId: 'Europe/Berlin', viewport: LAPTOP });

async function open(page, app, data) {
  const { documentId } = await act(app, 'create', { data });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  return () => act(app, 'findOne', { documentId });
}

/** Presses a shortcut that saves, and reloads, since Strapi resets the form some time after a save. */
async function saveBy(page, keys) {
  const answered = page.waitForResponse(
    (answer) => /collection-types/.test(answer.url()) && answer.request().method() !== 'GET'
  );
  await page.keyboard.press(keys);
  const status = (await answered).status();
  await page.reload({ waitUntil: 'networkidle' });
  return status;
}

test('a typed date is the date meant or a message, by every shortcut', async ({
  editor: page,
  app,
}) => {
  const stored = await open(page, app, video('a'));
  const [day, time] = ['date', 'time'].map((part) => page.getByLabel(`Publication date: ${part}`));
  await expect(panelOf(page)).toContainText('Ready to publish.');
  await page.waitForLoadState('networkidle');
  await day.pressSequentially('02/20/2090');
  expect(await saveBy(page, 'Control+Shift+Enter')).toBe(200);
  expect([(await stored()).publicationDate, await listedTitles(app)]).toEqual([
    '2090-02-19T23:00:00.000Z',
    [],
  ]);

  for (const [typed, instant] of [
    [['2090-06-01', '18:10'], '2090-06-01T16:10:00.000Z'],
    [['25/12/2090', '6:30 PM'], '2090-12-25T17:30:00.000Z'],
  ]) {
    await day.fill(typed[0]);
    await page.keyboard.press('Escape');
    await time.fill(typed[1]);
    await page.keyboard.press('Escape');
    expect(await saveBy(page, 'Control+s')).toBe(200);
    expect((await stored()).publicationDate).toBe(instant);
  }
  await expect(fieldOf(page, 'publicationDate')).toContainText(
    'Monday, December 25, 2090 at 6:30 PM (Europe/Berlin)'
  );

  await inputOf(page, 'expirationDate').fill('03/04/2091');
  await expect(fieldOf(page, 'expirationDate')).toContainText('Write it year first');
  await inputOf(page, 'title').fill('Not lost');
  await page.keyboard.press('Control+s');
  await expect(page.getByText('There are validation errors')).toBeVisible();
  await review(page, 'dates');
  await expect(inputOf(page, 'expirationDate')).toHaveValue('03/04/2091');
  await page.setViewportSize(PHONE);
  await fieldOf(page, 'publicationDate').evaluate((element) =>
    element.scrollIntoView({ block: 'center' })
  );
  await review(page, 'dates-phone', PHONE);
  await page.setViewportSize(LAPTOP);

  await page.getByRole('button', { name: 'Calendar: choose the Expiration date' }).click();
  await page.keyboard.press('Escape');
  await fieldOf(page, 'expirationDate')
    .locator('[type=date]')
    .evaluate((input) => {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(
        input,
        '2091-03-04'
      );
      input.dispatchEvent(new Event('input', { bubbles: true }));
    });
  await inputOf(page, 'tags').pressSequentially('rye');
  expect(await saveBy(page, 'Control+s')).toBe(200);
  expect(await stored()).toMatchObject({
    title: 'Not lost',
    expirationDate: '2091-03-03T23:00:00.000Z',
    tags: ['rye'],
  });
});

test('the panel follows a video as it goes live and expires', async ({ editor: page, app }) => {
  const [publicationDate, expirationDate] = [8000, 12_000].map((ms) => new Date(Date.now() + ms));
  const { documentId } = await publish(app, video('a', { publicationDate, expirationDate }));
  await page.goto(`${app.url}${LIST}/${documentId}`);
  for (const state of ['Scheduled until', 'in the feeds until', 'Expired since']) {
    await expect(panelOf(page)).toContainText(state);
  }
});

test('numbers and countries are taken as they are meant, or not at all', async ({
  editor: page,
  app,
}) => {
  await open(page, app, video('a'));
  await inputOf(page, 'viewCount').fill('1.000');
  await inputOf(page, 'width').fill('1,920');
  await inputOf(page, 'duration').fill('1.000');
  await expect(fieldOf(page, 'duration')).toContainText('Give a time such as 2:05');
  await inputOf(page, 'duration').fill('');
  const countries = fieldOf(page, 'restriction');
  await countries.getByRole('radio', { name: 'Only in' }).click();
  await countries.getByRole('textbox').pressSequentially('EU\nKorea\n');
  await expect(countries).toContainText('That is not one country.');
  await expect(countries).toContainText('in 27 countries only');
  expect(await publishForm(page)).toBe(200);
  const { values } = await fetchXml(app, '/video-mrss.xml');
  expect([values('media:statistics@views'), values('media:content@width')]).toEqual([
    ['1000'],
    ['1920'],
  ]);
});

test('a role is not told to fill in what it cannot see', async ({ page, app }) => {
  const fields = ['title', 'description', 'loc'];
  await signIn(page, app, await app.createAdmin(manager(['read', 'update'], { fields })));
  await open(page, app, video('whole'));
  await expect(panelOf(page)).toContainText('Ready to publish.');
  await expect(panelOf(page)).not.toContainText('Still to fill in');
  await open(page, app, video('lacking', { thumbnailLoc: null }));
  await expect(panelOf(page)).toContainText(
    'someone whose role can see these must mend them: Thumbnail URL.'
  );
  await expect(panelOf(page)).not.toContainText(/Ready to publish|Still to fill in/);
});

test("an app's required field holds back Ready, and its relation finds videos by title", async ({
  page,
}) => {
  const attributes = {
    season: { type: 'string', required: true },
    sequel: { type: 'relation', relation: 'oneToOne', target: UID },
  };
  const { app, project } = await startAdmin({}, { [VIDEO_SCHEMA]: { attributes } });
  try {
    await signIn(page, app, await app.owner());
    await publish(app, video('Rye loaf', { season: '1' }));
    await open(page, app, video('a'));
    await expect(panelOf(page)).toContainText('fill in or correct: season.');
    await expect(panelOf(page)).not.toContainText('Ready to publish.');
    await page.locator('[name=season]').fill('2');
    await expect(panelOf(page)).toContainText('Ready to publish.');
    await page.getByRole('combobox', { name: 'sequel' }).pressSequentially('rye');
    await expect(page.getByRole('option', { name: /Rye loaf/ })).toBeVisible();
    await page.close();
  } finally {
    await project.remove();
  }
});
