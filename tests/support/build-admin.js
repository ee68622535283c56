// Builds the demo app's production admin panel, unless it was built from these very sources.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const { QUIET, ROOT, newSecrets } = require('./environment');

const app = path.join(ROOT, 'tests/app');
const bundle = path.join(ROOT, 'dist/admin');
const marker = path.join(app, 'build/.built-from');

const hash = createHash('sha256');
for (const name of fs.readdirSync(bundle).sort()) {
  hash.update(fs.readFileSync(path.join(bundle, name)));
}
const digest = hash.digest('hex');

if (!fs.existsSync(marker) || fs.readFileSync(marker, 'utf8') !== digest) {
  Object.assign(process.env, newSecrets(), QUIET, { NODE_ENV: 'production' });
  process.chdir(app);
  // Not `strapi build`, which would find the plugin's tsconfig.json above and take it for the app's.
  const strapi = (file) => require(path.join(ROOT, 'node_modules/@strapi/strapi/dist/src', file));
  const logger = strapi('cli/utils/logger.js').createLogger();
  strapi('node/build.js')
    .build({ cwd: app, logger, bundler: 'vite', minify: true })
    .then(() => fs.writeFileSync(marker, digest));
}
