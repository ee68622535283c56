// Builds the demo app's production admin panel, unless it was built from these very sources.
const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const { QUIET, ROOT, newSecrets } = require('./environment');

const app = path.join(ROOT, 'tests/app');
const bundle = path.join(ROOT, 'dist/admin');
const marker = path.join(app, 'build/.built-from');

const hash = createHash('sha256');
for (const name of fs.readdirSync(bundle).sort())
  hash.update(fs.readFileSync(path.join(bundle, name)));
const digest = hash.digest('hex');

if (!fs.existsSync(marker) || fs.readFileSync(marker, 'utf8') !== digest) {
  const cli = path.join(ROOT, 'node_modules/@strapi/strapi/bin/strapi.js');
  execFileSync(process.execPath, [cli, 'build'], {
    cwd: app,
    stdio: 'inherit',
    env: { ...newSecrets(), ...process.env, ...QUIET, NODE_ENV: 'production' },
  });
  fs.writeFileSync(marker, digest);
}
