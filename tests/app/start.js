const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { QUIET, newSecrets } = require('../support/environment');

const envFile = path.join(__dirname, '.env');
if (!fs.existsSync(envFile)) {
  const lines = Object.entries(newSecrets()).map(([name, value]) => `${name}=${value}\n`);
  fs.writeFileSync(envFile, lines.join(''), { mode: 0o600 });
}
Object.assign(process.env, QUIET, { NODE_ENV: 'production' });
process.chdir(__dirname);
execFileSync(process.execPath, [path.join(__dirname, '../support/build-admin.js')], {
  stdio: 'inherit',
});

const sample = (slug, title, more) => ({
  loc: `/watch/${slug}`,
  title,
  description: `${title}, step by step.`,
  thumbnailLoc: '/samples/bread.svg',
  contentLoc: `/samples/${slug}.mp4`,
  duration: 425,
  category: 'Baking',
  ...more,
});

async function addSamples(strapi) {
  const videos = strapi.documents('plugin::video-sitemap.video');
  if (await videos.count({})) return;
  const restriction = { relationship: 'allow', countries: ['CA', 'MX'] };
  const publicationDate = new Date(Date.now() + 30 * 86_400_000);
  for (const data of [
    sample('rye', 'Baking a rye loaf', { tags: ['bread', 'rye'] }),
    sample('starter', 'Feeding a starter', { restriction }),
    sample('brioche', 'Braiding brioche', { publicationDate }),
  ]) {
    await videos.create({ data, status: 'published' });
  }
  await videos.create({ data: { title: 'An unfinished draft' } });
  const clips = [
    { title: 'Inside the oven', file: '/samples/oven.mp4', thumbnail: '/samples/bread.svg' },
  ];
  // The link is to Big Buck Bunny, the Blender Foundation's open film.
  const body = 'A film to watch while it bakes.\n\nhttps://youtu.be/aqz-KE-bpKQ';
  for (const data of [
    { title: 'Choosing an oven', slug: 'oven', body: 'What **steam** does.', clips },
    { title: 'While you wait', slug: 'waiting', body },
  ]) {
    await strapi.documents('api::article.article').create({ data, status: 'published' });
  }
}

async function main() {
  const { createStrapi } = require('@strapi/strapi');
  const strapi = await createStrapi({ appDir: __dirname, distDir: __dirname }).load();
  await addSamples(strapi);
  await strapi.listen();
  const origin = `http://127.0.0.1:${strapi.config.get('server.port')}`;
  console.log(`
Admin    ${origin}/admin
Sitemap  ${origin}/video-sitemap.xml
mRSS     ${origin}/video-mrss.xml
`);
}

main();
