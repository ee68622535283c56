const fs = require('node:fs');
const path = require('node:path');

const { listedTitles } = require('../support/feeds');
const { UID } = require('../support/strapi');
const { publish, video } = require('../support/videos');
const { LIST, expect, signIn, startAdmin, test } = require('./fixtures');

test('a field added in the Content-Type Builder leaves the videos and our fields whole', async ({
  page,
}) => {
  const { project, app } = await startAdmin();
  try {
    await publish(app, video('before'));
    // The builder writes only under `strapi develop`, which would then restart by itself.
    await app.run(({ strapi }) => void strapi.config.set('autoReload', true));
    await signIn(page, app, await app.owner());
    await page.goto(`${app.url}/admin/plugins/content-type-builder/content-types/${UID}`);
    await page.getByRole('button', { name: 'Add another field', exact: true }).click();
    await page.getByRole('button', { name: /^Boolean/ }).click();
    await page.getByRole('textbox', { name: 'Name' }).fill('featured');
    await page.getByRole('button', { name: 'Finish' }).click();
    await app.run(
      ({ strapi }) => void Object.defineProperty(strapi, 'reload', { value: () => {} })
    );
    const saved = page.waitForResponse(/update-schema$/);
    await page.getByRole('button', { name: 'Save' }).click();
    expect((await saved).status()).toBe(200);
    await page.close();
    await app.stop();

    const copy = path.join(
      project.directory,
      'src/extensions/video-sitemap/content-types/video/schema.json'
    );
    expect(fs.readFileSync(copy, 'utf8')).toContain('featured');
    const restarted = await project.start();
    expect(await publish(restarted, video('after', { featured: true }))).toMatchObject({
      featured: true,
    });
    expect(await listedTitles(restarted)).toEqual(['after', 'before']);
  } finally {
    await project.remove();
  }
});

test("Strapi's pages that configure the views of Video still open, without our bookkeeping", async ({
  editor: page,
  app,
}) => {
  for (const view of ['edit', 'list']) {
    await page.goto(`${app.url}${LIST}/configurations/${view}`);
    await expect(page.getByText('Page URL').first()).toBeVisible();
    await expect(page.getByText('openedWith')).toHaveCount(0);
  }
});
