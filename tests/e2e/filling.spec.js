const { setTimeout: sleep } = require('node:timers/promises');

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

test('the media library fills the URL, type, size and dimensions', async ({
  editor: page,
  app,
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
  await expect(page.getByRole('dialog')).toContainText('Yours: “My own title”');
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
  await page.getByRole('button', { name: 'Replace ticked' }).click();
  await expect(inputOf(page, 'playerLoc')).toHaveValue('https://player.vimeo.com/video/7');
  await expect(page.getByText('Vimeo says that this video is private or gone.')).toBeVisible();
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
  await expect(page.getByRole('dialog')).toHaveCount(0);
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
