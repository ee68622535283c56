const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { ROOT } = require('./environment');

/** The commit of each released stored format. */
const RELEASES = { 1: 'aabbda3' };

/** A shallow clone, or an archive of the source, lacks it. */
const isInHistory = (commit) =>
  spawnSync('git', ['cat-file', '-e', commit], { cwd: ROOT }).status === 0;

/** The folder of that commit's build. Its dependencies are today's, found in the folders above. */
function buildOf(commit) {
  const folder = path.join(ROOT, 'tests/.tmp', `released-${commit}`);
  if (fs.existsSync(path.join(folder, 'dist/server/index.js'))) return folder;
  fs.mkdirSync(folder, { recursive: true });
  const files = [
    'server',
    'admin',
    'package.json',
    'tsconfig.json',
    'strapi-server.js',
    'strapi-admin.js',
  ];
  const input = execFileSync('git', ['archive', commit, ...files], {
    cwd: ROOT,
    maxBuffer: 2 ** 26,
  });
  execFileSync('tar', ['-x'], { cwd: folder, input });
  execFileSync(path.join(ROOT, 'node_modules/.bin/strapi-plugin'), ['build'], { cwd: folder });
  return folder;
}

module.exports = { RELEASES, isInHistory, buildOf };
