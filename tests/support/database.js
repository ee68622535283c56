const { randomBytes } = require('node:crypto');
const path = require('node:path');

const knex = require('knex');

/** This names a PostgreSQL or MySQL server on which tests may create databases. */
const serverUrl = process.env.TEST_DATABASE_URL;
const clientOf = (url) => (url ? (url.startsWith('postgres') ? 'postgres' : 'mysql') : 'sqlite');

async function onServer(url, sql) {
  const db = knex({ client: clientOf(url) === 'mysql' ? 'mysql2' : 'pg', connection: url });
  await db.raw(sql).finally(() => db.destroy());
}

async function createDatabase(directory, url = serverUrl) {
  const client = clientOf(url);
  if (client === 'sqlite') {
    const connection = { filename: path.join(directory, '.tmp/data.db') };
    return { config: { client, connection, useNullAsDefault: true }, drop() {} };
  }
  const database = `videos_${randomBytes(6).toString('hex')}`;
  const { hostname: host, port, username: user, password } = new URL(url);
  await onServer(
    url,
    `create database ${database}${client === 'mysql' ? ' character set utf8mb4' : ''}`
  );
  return {
    config: { client, connection: { host, port: Number(port), user, password, database } },
    drop: () =>
      onServer(url, `drop database ${database}${client === 'postgres' ? ' with (force)' : ''}`),
  };
}

module.exports = { CLIENT: clientOf(serverUrl), createDatabase };
