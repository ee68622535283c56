const { setTimeout: sleep } = require('node:timers/promises');

const { image } = require('../support/library');
const { UID } = require('../support/strapi');
const { act, video } = require('../support/videos');
const {
  LIST,
  expect,
  fieldOf,
  inputOf,
  panelOf,
  paste,
  review,
  signIn,
  test,
} = require('./fixtures');

async function expectValues(page, values) {
  for (const [field, value] of Object.entries(values)) {
    await expect(inputOf(page, field)).toHaveValue(value);
  }
}

test('the media library fills the URL, type, size and dimensions', async ({
  editor: page,
  app,
  mock,
}) => {
  const bytes = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 320, height: 180 });
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm' });
    const recorded = new Promise(
      (resolve) => (recorder.ondataavailable = ({ data }) => resolve(data))
    );
    recorder.start();
    for (let frame = 0; frame < 10; frame++) {
      canvas.getContext('2d').fillRect(frame, frame, 50, 50);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    recorder.stop();
    return [...new Uint8Array(await (await recorded).arrayBuffer())];
  });
  const still = await page.screenshot({ clip: { x: 0, y: 0, width: 160, height: 90 } });
  const body = new FormData();
  body.append('files', new File([new Uint8Array(bytes)], 'clip.webm', { type: 'video/webm' }));
  body.append('files', new File([still], 'still.png', { type: 'image/png' }));
  const headers = { authorization: `Bearer ${(await app.owner()).token}` };
  expect((await fetch(`${app.url}/upload`, { method: 'POST', body, headers })).status).toBe(201);

  await page.goto(`${app.url}${LIST}/create`);
  for (const [field, name] of [
    ['thumbnailLoc', 'still.png'],
    ['contentLoc', 'clip.webm'],
  ]) {
    await fieldOf(page, field)
      .getByRole('button', { name: /Media library/ })
      .click();
    await page.getByRole('dialog').getByRole('checkbox', { name }).click();
    await page.getByRole('button', { name: 'Finish' }).click();
    await expect(inputOf(page, field)).toHaveValue(/^\/uploads\//);
  }
  expect((await app.admin('GET', '/video-sitemap/bases')).body.data.mediaUrl).toBe(app.url);
  const expected = {
    mimeType: 'video/webm',
    fileSize: bytes.length,
    width: 320,
    height: 180,
    thumbnailWidth: 160,
    thumbnailHeight: 90,
  };
  for (const [field, value] of Object.entries(expected)) {
    await expect(inputOf(page, field)).toHaveValue(String(value));
  }
  await expect(panelOf(page).getByRole('img', { name: 'Thumbnail' })).toBeVisible();

  // After a save, a typed URL drops what the pick gave, and a pick keeps what was typed.
  await inputOf(page, 'width').fill('640');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.waitForURL((url) => !url.pathname.endsWith('create'));
  await page.reload();
  await inputOf(page, 'contentLoc').fill('https://cdn.example.com/other.mp4');
  await inputOf(page, 'thumbnailLoc').fill(`${mock.url}/bread.svg`);
  await expectValues(page, {
    mimeType: '',
    fileSize: '',
    duration: '',
    height: '',
    width: '640',
    thumbnailWidth: '',
  });
  await fieldOf(page, 'contentLoc')
    .getByRole('button', { name: /Media library/ })
    .click();
  await page.getByRole('dialog').getByRole('checkbox', { name: 'clip.webm' }).click();
  await page.getByRole('button', { name: 'Finish' }).click();
  await expectValues(page, { height: '180', width: '640' });

  await fieldOf(page, 'thumbnailLoc')
    .getByRole('button', { name: /Media library/ })
    .click();
  await page.getByRole('button', { name: 'Add more assets' }).click();
  const buffer = await image(40, 20);
  await page
    .getByRole('dialog')
    .locator('input[type=file]')
    .setInputFiles({ name: 'tiny.png', mimeType: 'image/png', buffer });
  await page.getByRole('button', { name: /^Upload 1 asset/ }).click();
  await expect(page.getByRole('tab', { name: /Selected files\s*1/i })).toBeVisible();
  await page.getByRole('button', { name: 'Finish' }).click();
  await expect(inputOf(page, 'thumbnailLoc')).toHaveValue(/tiny/);
  await expect(panelOf(page)).toContainText('no thumbnail under 60 × 30');
});

test('a pasted link fills the form, and asks before replacing what was typed', async ({
  editor: page,
  app,
  mock,
}) => {
  const reply = {
    title: 'From Vimeo',
    description: 'Its words.',
    duration: 103,
    author_name: 'The Bakery',
    thumbnail_url: `${mock.url}/bread.svg`,
  };
  mock.routes['/oembed'] = (url) =>
    url.searchParams.get('url').endsWith('/42/abc123def0')
      ? { body: JSON.stringify(reply) }
      : { status: 403 };
  await page.goto(`${app.url}${LIST}/create`);
  await inputOf(page, 'title').fill('My own title');
  const link = page.getByRole('textbox', { name: 'Video link' });
  await paste(page, link, 'https://vimeo.com/42/abc123def0');
  await expect(page.getByRole('group', { name: 'Replace what you typed?' })).toContainText(
    'Yours: My own title'
  );
  await review(page, 'link');
  await page.getByRole('button', { name: 'Keep mine' }).click();
  const expected = {
    title: 'My own title',
    description: 'Its words.',
    duration: '1:43',
    uploader: 'The Bakery',
    playerLoc: 'https://player.vimeo.com/video/42?h=abc123def0',
  };
  for (const [field, value] of Object.entries(expected)) {
    await expect(inputOf(page, field)).toHaveValue(value);
  }

  await link.fill('vimeo.com/7');
  await link.press('Enter');
  await expect(inputOf(page, 'playerLoc')).toHaveValue('https://player.vimeo.com/video/7');
  await expectValues(page, {
    title: 'My own title',
    description: '',
    duration: '',
    thumbnailLoc: '',
  });
  await expect(page.getByText('Vimeo says that this video is private or gone.')).toBeVisible();
});

test('a slow link takes neither the focus nor a schedule', async ({ editor: page, app, mock }) => {
  let answer;
  const reply = {
    body: JSON.stringify({ title: 'Theirs', upload_date: '2020-01-02 03:04:05', duration: 103 }),
  };
  const asked = new Promise(
    (resolve) =>
      (mock.routes['/oembed'] = () => new Promise((go) => resolve((answer = () => go(reply)))))
  );
  const { documentId } = await act(app, 'create', {
    data: video('a', { duration: 5, publicationDate: '2090-01-01T00:00:00Z' }),
  });
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await paste(
    page,
    page.getByRole('textbox', { name: 'Video link' }),
    '<iframe src="//player.vimeo.com/video/9"></iframe>'
  );
  await inputOf(page, 'title').fill('Half a');
  await asked;
  answer();
  const offers = page.getByRole('group', { name: 'Replace what you typed?' });
  await expect(offers).toContainText(/Yours: 0:05The link’s: 1:43.*The link’s: Jan 2, 2020/);
  await page.keyboard.type(' title');
  await expect(offers).toContainText('Yours: Half a title');
  await offers.getByRole('checkbox', { name: 'Title' }).press('Space');
  await review(page, 'offers');
  await offers.getByRole('button', { name: 'Replace ticked' }).press('Enter');
  await expectValues(page, {
    title: 'Half a title',
    duration: '1:43',
    publicationDate: '2090-01-01',
    playerLoc: 'https://player.vimeo.com/video/9',
  });
});

test('only the latest link counts, however slow an earlier one is', async ({
  editor: page,
  app,
  mock,
}) => {
  mock.routes['/oembed'] = async (url) => {
    const isSlow = url.searchParams.get('url').endsWith('/1');
    if (isSlow) await sleep(1000);
    return { body: JSON.stringify({ title: isSlow ? 'Slow' : 'Quick' }) };
  };
  await page.goto(`${app.url}${LIST}/create`);
  const link = page.getByRole('textbox', { name: 'Video link' });
  const slow = page.waitForResponse((answer) => /vimeo.com\/1/.test(answer.request().postData()));
  for (const url of ['vimeo.com/1', 'vimeo.com/2']) {
    await link.fill(url);
    await link.press('Enter');
  }
  await (await slow).finished();
  await expect(panelOf(page)).toContainText('Quick');
  await page.waitForTimeout(300);
  await expect(inputOf(page, 'title')).toHaveValue('Quick');
});

test("another file drops the old one's size, within the role's rights", async ({ page, app }) => {
  const data = video('a', { fileSize: '5000', width: 320, height: 180 });
  const { documentId } = await act(app, 'create', { data });
  const may = (action, fields) => ({
    action: `plugin::content-manager.explorer.${action}`,
    subject: UID,
    properties: { fields, locales: ['en'] },
  });
  const all = Object.keys(data);
  const role = [
    may('read', all),
    may('create', all),
    may('update', ['contentLoc', 'fileSize', 'width']),
  ];
  await signIn(page, app, await app.createAdmin(role));
  await page.goto(`${app.url}${LIST}/${documentId}`);
  await paste(
    page,
    page.getByRole('textbox', { name: 'Video link' }),
    'https://cdn.example.com/new.mp4'
  );
  await page.getByRole('button', { name: 'Replace ticked' }).click();
  const expected = {
    contentLoc: 'https://cdn.example.com/new.mp4',
    fileSize: '',
    width: '',
    height: '180',
  };
  for (const [field, value] of Object.entries(expected)) {
    await expect(inputOf(page, field)).toHaveValue(value);
  }
});
