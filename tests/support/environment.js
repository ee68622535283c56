const { randomBytes } = require('node:crypto');
const path = require('node:path');

const ROOT = path.join(__dirname, '../..');

const QUIET = { STRAPI_TELEMETRY_DISABLED: 'true', STRAPI_DISABLE_EE: 'true' };

const SECRETS = [
  'APP_KEYS',
  'ADMIN_JWT_SECRET',
  'API_TOKEN_SALT',
  'TRANSFER_TOKEN_SALT',
  'ENCRYPTION_KEY',
  'JWT_SECRET',
];

const newSecrets = () =>
  Object.fromEntries(SECRETS.map((name) => [name, randomBytes(24).toString('hex')]));

module.exports = { ROOT, QUIET, newSecrets };
