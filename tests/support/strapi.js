const { execFile, fork } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');

const { CLIENT, createDatabase } = require('./database');
const { QUIET, ROOT, newSecrets } = require('./environment');
const { request } = require('./http');

const UID = 'plugin::video-sitemap.video';
const MANAGER = `/content-manager/collection-types/${UID}`;
const STRAPI_BIN = path.join(ROOT, 'node_modules/@strapi/strapi/bin/strapi.js');
const VIDEO_SCHEMA = 'src/extensions/video-sitemap/content-types/video/schema.json';
const PASSWORD = 'Correct-horse-1';

/** Like JSON, but functions are kept as their source. */
function toSource(value) {
  if (typeof value === 'function') return String(value);
  if (Array.isArray(value)) return `[${value.map(toSource)}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${toSource(item)}`)}}`;
}

function connect(child) {
  const waiting = new Map();
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  child.on('message', ({ id, result, error }) => {
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(result);
  });
  child.on('exit', () =>
    waiting.forEach(({ reject }) => reject(new Error(`Strapi ended.\n${output}`)))
  );
  return (id) => new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** Runs the Strapi app in `directory`, in a process of its own. */
async function launch(directory, env, { execPath, execArgv = [] } = {}) {
  const child = fork(path.join(__dirname, 'child.js'), {
    cwd: directory,
    env: {
      ...process.env,
      ...QUIET,
      NODE_ENV: 'production',
      PORT: '0',
      SERVE_ADMIN: 'false',
      ...env,
    },
    silent: true,
    execPath,
    execArgv,
  });
  const exited = once(child, 'exit');
  const replyTo = connect(child);
  const url = `http://127.0.0.1:${await replyTo('ready')}`;
  let calls = 0;

  const app = {
    url,
    pid: child.pid,
    /** Runs `work({ strapi, videos, rows }, argument)` in the server. It can close over nothing. */
    run(work, argument) {
      child.send({ id: ++calls, source: String(work), argument });
      return replyTo(calls);
    },
    get: (target, options) => request(new URL(target, url), options),
    /** The log lines since the last call. */
    logs: () => app.run(({ logs }) => logs.splice(0)),
    async stop() {
      if (child.connected) child.send({ stop: true });
      return (await exited)[0];
    },
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
  return Object.assign(app, users(app));
}

function users(app) {
  const as = (token) => (method, target, json) => app.get(target, { method, json, token });
  let apiToken;
  let owner;

  /** An admin user. Without `permissions`, a super admin. */
  async function createAdmin(permissions) {
    const email = await app.run(
      async ({ strapi }, { permissions, password }) => {
        const roles = strapi.service('admin::role');
        const name = `user${Date.now()}${Math.floor(Math.random() * 1e6)}`;
        const role = permissions ? await roles.create({ name }) : await roles.getSuperAdmin();
        if (permissions) await roles.assignPermissions(role.id, permissions);
        const user = {
          email: `${name}@example.com`,
          firstname: 'Editor',
          password,
          roles: [role.id],
        };
        return (
          await strapi
            .service('admin::user')
            .create({ ...user, isActive: true, registrationToken: null })
        ).email;
      },
      { permissions, password: PASSWORD }
    );
    const login = await as()('POST', '/admin/login', { email, password: PASSWORD });
    const { token } = login.body.data;
    return Object.assign(as(token), { email, token, password: PASSWORD });
  }

  return {
    createAdmin,
    owner: () => (owner ??= createAdmin()),
    admin: async (...call) => (await app.owner())(...call),
    async rest(method, target, data) {
      apiToken ??= app.run(async ({ strapi }) => {
        const token = { name: `test ${Math.random()}`, type: 'full-access', lifespan: null };
        return (await strapi.service('admin::api-token').create(token)).accessKey;
      });
      return as(await apiToken)(method, `/api/video-sitemap/videos${target}`, data && { data });
    },
  };
}

/** A copy of the demo app with a database of its own. It can be started many times, and twice at once. */
async function createProject({ files = {}, databaseUrl, sorting } = {}) {
  fs.mkdirSync(path.join(ROOT, 'tests/.tmp'), { recursive: true });
  const directory = fs.mkdtempSync(path.join(ROOT, 'tests/.tmp/app-'));
  for (const name of ['package.json', 'favicon.png', 'config', 'src', 'public']) {
    fs.cpSync(path.join(ROOT, 'tests/app', name), path.join(directory, name), { recursive: true });
  }
  fs.symlinkSync(path.join(ROOT, 'tests/app/build'), path.join(directory, 'build'));
  const database = await createDatabase(directory, databaseUrl, sorting);
  const env = { ...newSecrets(), DATABASE: JSON.stringify(database.config) };
  const started = [];

  function write(name, content) {
    const file = path.join(directory, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      typeof content === 'object' && !Buffer.isBuffer(content) ? JSON.stringify(content) : content
    );
    return file;
  }
  for (const [name, content] of Object.entries(files)) write(name, content);

  const project = {
    directory,
    database: database.config,
    env,
    write,
    async start({
      settings = {},
      enabled = true,
      build = ROOT,
      plugins,
      env: more,
      ...options
    } = {}) {
      const config = {
        'users-permissions': { config: { jwtSecret: env.JWT_SECRET } },
        'video-sitemap': { enabled, resolve: build, config: settings },
        ...plugins,
      };
      write('config/plugins.js', `module.exports = ${toSource(config)};`);
      started.push(await launch(directory, { ...env, ...more }, options));
      return Object.assign(started.at(-1), { project });
    },
    /**
     * Two instances that may write at the same time. On SQLite both are one, since there Strapi's own
     * saves fail while another process writes.
     */
    async startPair(options) {
      const first = await project.start(options);
      return [first, CLIENT === 'sqlite' ? first : await project.start(options)];
    },
    /** Runs Strapi's command line, with the settings of the last start. */
    command: (...words) =>
      promisify(execFile)(process.execPath, [STRAPI_BIN, ...words], {
        cwd: directory,
        env: { ...process.env, ...env, ...QUIET, NODE_ENV: 'production' },
      }),
    async remove() {
      await Promise.all(started.map((app) => app.kill()));
      await database.drop();
      fs.rmSync(directory, { recursive: true, force: true });
    },
  };
  return project;
}

/** A new project for each test. */
function useProject(options) {
  const project = {};
  beforeEach(async () => void Object.assign(project, await createProject(options)));
  afterEach(() => project.remove());
  return project;
}

/** Removes the videos, and all that the plugin remembers of them. */
const empty = (app) =>
  app.run(async ({ strapi, rows }) => {
    await rows.deleteMany({});
    for (const name of [
      'list-entry',
      'import-run',
      'import-line',
      'finding',
      'task',
      'fact',
      'use',
      'notice',
    ]) {
      await strapi.db.query(`plugin::video-sitemap.${name}`).deleteMany({});
    }
  });

/** One running app for a whole test file, emptied before each test unless `keep` is set. */
function useStrapi({ keep, files, ...options } = {}) {
  const app = {};
  beforeAll(async () => {
    app.project = await createProject({ files });
    Object.assign(
      app,
      await app.project.start(typeof options.later === 'function' ? options.later() : options)
    );
  });
  if (!keep) beforeEach(() => empty(app));
  afterAll(() => app.project.remove());
  return app;
}

module.exports = {
  UID,
  MANAGER,
  VIDEO_SCHEMA,
  empty,
  launch,
  createProject,
  useProject,
  useStrapi,
};
