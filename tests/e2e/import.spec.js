const fs = require('node:fs');

const { listedTitles } = require('../support/feeds');
const { drafts, importContent, toCsv, toMrss } = require('../support/import');
const { manager, own } = require('../support/roles');
const { act, publish, video } = require('../support/videos');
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

const IMPORT_TAB = `${FEEDS_PAGE}?tab=import`;
const button = (within, name) => within.getByRole('button', { name, exact: true });
const choose = (page, text) =>
  page
    .getByLabel('File to import')
    .setInputFiles({ name: 'videos.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });

async function download(page, trigger) {
  const downloading = page.waitForEvent('download');
  await trigger.click();
  return fs.readFileSync(await (await downloading).path(), 'utf8');
}

test('the filled-in template is previewed, then imported with a report', async ({
  editor: page,
  app,
}) => {
  await page.goto(`${app.url}${FEEDS_PAGE}?tab=import`);
  const downloading = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download the CSV template' }).click();
  const template = fs.readFileSync(await (await downloading).path(), 'utf8');
  const buffer = Buffer.from(
    `${template}https://www.example.com/b,No picture,Words,,https://cdn.example.com/b.mp4\r\n`
  );
  await page
    .getByLabel('File to import')
    .setInputFiles({ name: 'videos.csv', mimeType: 'text/csv', buffer });
  await page.getByRole('checkbox', { name: 'Publish those that pass' }).click();
  const importButton = page.getByRole('button', { name: 'Import', exact: true });
  await expect(importButton).toBeDisabled();

  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(region(page, /Preview/)).toContainText(
    '2 found: 2 new, 0 changed, 0 unchanged. 1 to publish, 1 refused.'
  );
  expect(await app.run(({ rows }) => rows.count())).toBe(0);
  await importButton.click();
  await expect(
    region(page, 'Import report').getByRole('row', { name: /row 3 No picture en Thumbnail URL/ })
  ).toBeVisible();
  await review(page, 'import');
  expect(await listedTitles(app)).toEqual(['Baking bread']);

  await page
    .getByLabel('File to import')
    .setInputFiles({ name: 'cut.xml', mimeType: 'text/xml', buffer: Buffer.from('<urlset><url>') });
  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(page.getByText(/the file is cut short/)).toBeVisible();
});

test('an imported draft shows at once, and says which value could not be read', async ({
  editor: page,
  app,
}) => {
  await page.goto(app.url + LIST);
  await expect(page.getByText('No content found')).toBeVisible();
  await page.getByRole('link', { name: 'Video feeds' }).click();
  await page.getByRole('tab', { name: 'Import' }).click();
  const buffer = Buffer.from(toCsv([video('Embargoed', { publicationDate: '01/02/2030' })]));
  await page
    .getByLabel('File to import')
    .setInputFiles({ name: 'videos.csv', mimeType: 'text/csv', buffer });
  await page.getByRole('button', { name: 'Preview' }).click();
  await page.getByRole('tab', { name: 'Overview' }).click();
  await expect(page.getByRole('button', { name: 'Preview' })).toBeHidden();
  await page.getByRole('tab', { name: 'Import' }).click();
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(region(page, 'Import report')).toBeVisible();

  const unread = 'Publication date: An import gave a value that could not be read.';
  await page.getByRole('tab', { name: 'Overview' }).click();
  await page.getByRole('link', { name: '1 Drafts' }).click();
  await expect(region(page, 'Find videos')).toContainText(unread);
  while (!page.url().includes(LIST)) await page.goBack();
  await page.getByRole('gridcell', { name: 'Embargoed', exact: true }).click();
  await expect(panelOf(page)).toContainText(unread);
  await expect(panelOf(page)).not.toContainText('Ready to publish.');
  await review(page, 'unread');
  await inputOf(page, 'publicationDate').pressSequentially('2030-01-02');
  await expect(panelOf(page)).toContainText('Ready to publish.');
});

test('a corrected sheet shows what will happen to each video, and then does that', async ({
  editor: page,
  app,
}) => {
  const titles = ['Rye', 'Brioche', 'Focaccia', 'Bagels', 'Pitta'];
  const sheet = titles.map((title) => video(title, { category: 'Bread' }));
  await importContent(app, toCsv(sheet), { name: 'videos.csv', publish: true });
  const [, , kept, deleted] = await drafts(app);
  await act(app, 'update', {
    documentId: kept.documentId,
    data: { category: 'Italy' },
    status: 'published',
  });
  await act(app, 'delete', { documentId: deleted.documentId });

  await page.goto(app.url + IMPORT_TAB);
  sheet[1].contentLoc = 'https://cdn.example.com/brioche-2.mp4';
  await choose(
    page,
    toCsv([...sheet.slice(0, 4), video('Naan', { description: '' }), video('Roti', { rating: 9 })])
  );
  await page.getByRole('checkbox', { name: 'Publish those that pass' }).click();
  await page.getByRole('checkbox', { name: /^Unpublish the videos/ }).click();
  await button(page, 'Preview').click();
  const preview = region(page, /Preview/);
  await expect(preview.getByRole('row')).toContainText([
    /Result/,
    /row 7Roti.*Rating/,
    /Pitta/,
    /Naan/,
    /Brioche.mp4” → “https:\/\/cdn.example.com\/brioche-2.mp4/,
    /Focaccia.*“Italy” stays/,
    /Bagels.*someone deleted/,
  ]);
  await review(page, 'import-preview');
  await preview.getByRole('button', { name: /^Changed/ }).press('Enter');
  await expect(preview.getByRole('row')).toHaveCount(2);
  expect(await download(page, button(preview, 'Download as CSV'))).toContain('brioche-2.mp4');

  await button(page, 'Import').click();
  const report = region(page, 'Import report');
  await expect(report).toContainText(/videos.csv · .* · Editor/);
  expect(await listedTitles(app)).toEqual(['Brioche', 'Focaccia', 'Naan', 'Rye']);
  await button(report, 'Bring back').click();
  await expect(report.getByRole('link', { name: 'Bagels' })).toBeVisible();
  expect(await listedTitles(app)).toContain('Bagels');
  await review(page, 'import-report');
  await report.getByRole('link', { name: 'Roti' }).click();
  await expect(inputOf(page, 'rating')).toHaveValue('9');
  await page.goBack();
  await expect(report).toContainText('Roti');
});

test('a file that was saved again, and a preview that was cancelled, say so', async ({
  editor: page,
  app,
  mock,
}) => {
  await page.goto(app.url + IMPORT_TAB);
  const file = app.project.write('sheet.csv', toCsv([video('a')]));
  await page.getByLabel('File to import').setInputFiles(file);
  await button(page, 'Preview').click();
  await expect(region(page, /Preview/)).toContainText('1 found');
  app.project.write('sheet.csv', toCsv([video('a'), video('b')]));
  await button(page, 'Preview').click();
  await expect(page.getByText('sheet.csv has been saved again')).toBeVisible();
  await page.getByLabel('File to import').setInputFiles(file);
  await button(page, 'Preview').click();
  await expect(region(page, /Preview/)).toContainText('2 found');

  mock.routes['/slow.csv'] = () => undefined;
  await page.getByLabel('Or a URL').fill(`${mock.url}/slow.csv`);
  await button(page, 'Preview').click();
  await button(page, 'Cancel').click();
  await expect(page.getByText('The preview was stopped. Nothing was saved.')).toBeVisible();
  await expect(button(page, 'Import')).toBeDisabled();
});

test('a role that drafts in one locale is offered neither publishing nor another locale', async ({
  page,
  app,
}) => {
  const rights = manager(['read', 'create', 'update'], { locales: ['fr'] });
  await signIn(page, app, await app.createAdmin([...own('read', 'import'), ...rights]));
  await page.goto(app.url + IMPORT_TAB);
  await expect(page.getByText('Your role may not publish videos')).toBeVisible();
  await expect(page.getByRole('checkbox')).toHaveCount(0);
  await expect(page.getByRole('combobox', { name: 'Locale' })).toHaveCount(0);
  await choose(page, toCsv([video('a')]));
  await button(page, 'Preview').click();
  await button(page, 'Import').click();
  await expect(region(page, 'Import report')).toContainText('1 new');
  expect(await drafts(app, { locale: '*' })).toMatchObject([{ locale: 'fr' }]);
});

test('a schedule is run by hand, and shows its last runs', async ({ editor: page, app, mock }) => {
  await page.goto(app.url + IMPORT_TAB);
  const schedule = region(page, 'Schedule: channel');
  const idle = mock.routes['/channel.xml'];
  for (const [answer, result] of [
    [{ body: toMrss([video('Scones')]) }, '1 new'],
    [{ status: 500 }, 'the server answered 500'],
  ]) {
    mock.routes['/channel.xml'] = answer;
    await button(schedule, 'Run now').click();
    await expect(schedule).toContainText(result);
  }
  mock.routes['/channel.xml'] = idle;
  expect(await listedTitles(app)).toEqual(['Scones']);
  await schedule
    .getByRole('button', { name: /^Show the report/ })
    .first()
    .click();
  await expect(region(page, 'Import report')).toContainText('The schedule');
  await review(page, 'import-schedule');
});

test('an export is edited as a spreadsheet, and imported again', async ({ editor: page, app }) => {
  await publish(app, video('a', { title: '=Crème' }));
  await page.goto(app.url + FEEDS_PAGE);
  const csv = await download(page, button(page, 'Export as CSV'));
  await review(page, 'export');
  await page.getByRole('tab', { name: 'Import' }).click();
  await choose(page, csv.replace(`"'=Crème"`, `"'=Crème brûlée"`));
  await page.getByRole('checkbox', { name: 'Publish those that pass' }).click();
  await button(page, 'Preview').click();
  await button(page, 'Import').click();
  await expect(region(page, 'Import report')).toContainText('0 new, 1 changed');
  expect(await listedTitles(app)).toEqual(['=Crème brûlée']);
});
