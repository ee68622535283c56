// One Strapi process, which runs the functions that the test sends it.
require('./offline');

const { createRequire } = require('node:module');

const appDir = process.cwd();
const { createStrapi } = createRequire(`${appDir}/`)('@strapi/strapi');

const toPlain = (error) => ({ name: error.name, message: error.message, details: error.details });

async function main() {
  const strapi = createStrapi({ appDir, distDir: appDir });
  const logs = [];
  for (const level of ['debug', 'warn', 'error']) {
    strapi.log[level] = (message) => logs.push(`${level}: ${message?.stack ?? message}`);
  }
  strapi.log.level = 'warn';
  await strapi.load();
  await strapi.listen();

  const scope = {
    strapi,
    logs,
    require,
    videos:
      strapi.contentTypes['plugin::video-sitemap.video'] &&
      strapi.documents('plugin::video-sitemap.video'),
    rows:
      strapi.contentTypes['plugin::video-sitemap.video'] &&
      strapi.db.query('plugin::video-sitemap.video'),
  };
  process.on('message', async ({ id, source, argument, stop }) => {
    if (stop) {
      await strapi.destroy();
      // No exit call: a timer left behind would keep the process, and fail the test.
      return process.disconnect();
    }
    try {
      const result = await (0, eval)(`(${source})`)(scope, argument);
      process.send({ id, result });
    } catch (error) {
      process.send({ id, error: toPlain(error) });
    }
  });
  process.on('disconnect', () => process.exit(1));
  process.send({ id: 'ready', result: strapi.server.httpServer.address().port });
}

main().catch((error) =>
  process.send({ id: 'ready', error: toPlain(error) }, () => process.exit(1))
);
