const fs = require('node:fs');
const path = require('node:path');

const prettier = require('prettier');

const { ROOT } = require('../support/environment');

const PAGE = path.join(ROOT, 'docs/performance.md');

const number = (value) =>
  value.toLocaleString(
    'en',
    value < 100 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 }
  );
const ratio = (slower, faster) => `${number(slower / faster)}x`;

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** Replaces what stands between the section's two comments in the performance page. */
async function writeSection(name, markdown) {
  const between = new RegExp(`(<!-- ${name} -->)[^]*(<!-- /${name} -->)`);
  const page = fs
    .readFileSync(PAGE, 'utf8')
    .replace(between, (_, start, end) => `${start}\n\n${markdown}\n\n${end}`);
  fs.writeFileSync(
    PAGE,
    await prettier.format(page, { ...(await prettier.resolveConfig(PAGE)), parser: 'markdown' })
  );
}

module.exports = { number, ratio, table, writeSection };
