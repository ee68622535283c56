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

const SORTED_AS = {
  postgres: { danish: "template template0 locale_provider icu icu_locale 'da-DK'" },
  mysql: { usual: 'character set utf8mb4', danish: 'collate utf8mb4_danish_ci' },
};

async function createDatabase(directory, url = serverUrl, sorting = 'usual') {
  const client = clientOf(url);
  if (client === 'sqlite') {
    const connection = { filename: path.join(directory, '.tmp/data.db') };
    return { config: { client, connection, useNullAsDefault: true }, drop() {} };
  }
  const database = `videos_${randomBytes(6).toString('hex')}`;
  const { hostname: host, port, username: user, password } = new URL(url);
  await onServer(url, `create database ${database} ${SORTED_AS[client][sorting] ?? ''}`);
  return {
    config: { client, connection: { host, port: Number(port), user, password, database } },
    drop: () =>
      onServer(url, `drop database ${database}${client === 'postgres' ? ' with (force)' : ''}`),
  };
}

const CLIENT = clientOf(serverUrl);

/** For what takes a database server: a second connection, a time zone or a collation. */
const describeOnServer = (...suite) => (CLIENT === 'sqlite' ? describe.skip : describe)(...suite);

module.exports = { CLIENT, createDatabase, describeOnServer };
