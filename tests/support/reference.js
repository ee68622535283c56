const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { ROOT } = require('./environment');
const { describeIf } = require('./skip');

const REFERENCE = path.resolve(process.env.REFERENCE_DIR ?? path.join(ROOT, '../shared'));

const hasSchemas =
  fs.existsSync(path.join(REFERENCE, 'spec/xsd')) && !spawnSync('xmllint', ['--version']).error;

/** For tests that need other people's files: the official schemas, or published feeds. */
const describeWithReference = (...suite) =>
  describeIf(hasSchemas, 'REFERENCE_DIR and xmllint')(...suite);

const referencePath = (name) => path.join(REFERENCE, name);
const readReference = (name) => fs.readFileSync(referencePath(name), 'utf8');

/** What xmllint says against the official schemas; empty when the document is valid. */
function schemaErrors(xml) {
  const options = ['--nonet', '--noout', '--schema', referencePath('spec/xsd/driver.xsd'), '-'];
  const { status, stderr, error } = spawnSync('xmllint', options, { input: xml, encoding: 'utf8' });
  if (error) throw error;
  return status === 0 ? '' : stderr;
}

module.exports = { hasSchemas, describeWithReference, referencePath, readReference, schemaErrors };
