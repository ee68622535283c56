const { execSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');

const { QUIET } = require('../support/environment');
const { eventually } = require('../support/feeds');
const { request } = require('../support/http');

const ADMIN = { email: 'editor@example.com', password: 'Correct-horse-1', firstname: 'Editor' };

/** The folder of a Node.js of this major version: this one, `NODE_<major>_BIN`, or conda-forge's. */
function nodeBin(major) {
  if (process.versions.node.startsWith(`${major}.`)) return path.dirname(process.execPath);
  const prefix = path.join(os.tmpdir(), `video-sitemap-node-${major}`);
  const bin = process.env[`NODE_${major}_BIN`] ?? path.join(prefix, 'bin');
  if (!fs.existsSync(bin)) {
    execSync(`micromamba create -y -q -p ${prefix} -c conda-forge nodejs=${major}`);
  }
  return bin;
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A new TypeScript app from Strapi's own generator, outside the checkout. */
function createHost({ strapi, node, manager }) {
  const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'video-sitemap-host-'));
  const directory = path.join(parent, 'app');
  const bin = nodeBin(node);
  // The app is made by an earlier generator and then upgraded, as users' are.
  const generator = strapi < '5.54.0' ? '5.41.1' : '5.54.0';
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:npm_|NODE_ENV$)/.test(name)
  );
  const folders = process.env.PATH.split(path.delimiter).filter(
    (folder) => !folder.includes('node_modules')
  );
  const env = {
    ...Object.fromEntries(inherited),
    ...QUIET,
    PATH: [bin, ...folders].join(path.delimiter),
    npm_config_nodedir: path.dirname(bin),
  };

  function shell(command, cwd = directory) {
    try {
      return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 });
    } catch (error) {
      throw new Error(`${command}\n${error.stdout.slice(-3000)}\n${error.stderr.slice(-3000)}`, {
        cause: error,
      });
    }
  }
  function edit(name, change) {
    const file = path.join(directory, name);
    fs.writeFileSync(file, change(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''));
  }

  shell(
    `npx -y create-strapi-app@${generator} app --ts --use-${manager} --non-interactive --no-install --no-run --no-example --no-git-init --skip-cloud`,
    parent
  );
  edit('config/server.ts', (text) =>
    text.replace('  app: {', '  logger: { updates: { enabled: false } },\n  app: {')
  );
  edit('package.json', (text) => {
    const manifest = JSON.parse(text.replaceAll(`"${generator}"`, `"${strapi}"`));
    // It would call Strapi Cloud.
    delete manifest.dependencies['@strapi/plugin-cloud'];
    if (node >= 22) manifest.dependencies['better-sqlite3'] = '13.2.0';
    return JSON.stringify(manifest);
  });
  const running = [];

  async function start(command) {
    const port = await freePort();
    const child = spawn(
      'node',
      ['node_modules/@strapi/strapi/bin/strapi.js', ...command.split(' ')],
      {
        cwd: directory,
        detached: true,
        env: {
          ...env,
          HOST: '127.0.0.1',
          PORT: port,
          BROWSER: 'none',
          NODE_OPTIONS: `--require ${require.resolve('../support/offline')}`,
        },
      }
    );
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => (output += text));
    }
    const closed = once(child, 'close');
    const url = `http://127.0.0.1:${port}`;
    const app = {
      url,
      get: (target, options) => request(url + target, options),
      // `strapi develop` has a worker, so the whole group goes.
      stop: () => (
        child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGKILL'),
        closed
      ),
    };
    running.push(app);
    await eventually(() => {
      if (child.exitCode !== null) throw new Error(output);
      return app.get('/_health').catch(() => {});
    }, 300);
    return app;
  }

  return {
    directory,
    shell,
    edit,
    start,
    add: (packages) =>
      shell(`${manager === 'npm' ? 'npm install' : 'npx -y pnpm@10 add -w'} ${packages}`),
    async remove() {
      await Promise.all(running.map((app) => app.stop()));
      fs.rmSync(parent, { recursive: true, force: true });
    },
  };
}

/** Registers the first admin, and gives a full-access API token. */
async function register(app) {
  const { token } = (await app.get('/admin/register-admin', { method: 'POST', json: ADMIN })).body
    .data;
  const json = { name: 'test', type: 'full-access', lifespan: null };
  return (await app.get('/admin/api-tokens', { method: 'POST', token, json })).body.data.accessKey;
}

module.exports = { ADMIN, createHost, register };
