// Installs and builds whatever a fresh clone, or a changed one, still lacks.
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { ROOT } = require('./environment');

function changedAt(name) {
  const file = path.join(ROOT, name);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(
    stats.mtimeMs,
    ...fs.readdirSync(file).map((child) => changedAt(`${name}/${child}`))
  );
}

const npm = (command) => execSync(`npm ${command}`, { cwd: ROOT, stdio: 'inherit' });

if (!changedAt('node_modules/.package-lock.json')) npm('ci');
const sources = Math.max(...['server', 'admin', 'package.json'].map(changedAt));
if (changedAt('dist/server/index.js') < sources) npm('run build');
