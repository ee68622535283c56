const { setTimeout: sleep } = require('node:timers/promises');
const { eventually } = require('../support/feeds');
const { startMock } = require('../support/http');
const { importContent, toCsv } = require('../support/import');
const { useProject } = require('../support/strapi');
const { act, publish, video } = require('../support/videos');

const LISTENER = `module.exports = { register({ strapi }) {
  globalThis.heard = [];
  strapi.eventHub.on('video-sitemap.change', ({ pages }) => globalThis.heard.push(pages));
} };`;
const project = useProject({ files: { 'src/index.js': LISTENER } });
const SITE = 'https://www.example.com';
const start = (more) => project.start({ settings: { siteUrl: SITE, ...more } });
const inMs = (ms) => new Date(Date.now() + ms).toISOString();

/** The events of these instances, up to the one for a last video that this publishes. */
async function eventsOf(...apps) {
  const last = `${SITE}/last/${Math.random()}`;
  await publish(apps[0], video('last', { loc: last }));
  const events = [];
  await eventually(async () => {
    for (const app of apps) events.push(...(await app.run(() => globalThis.heard.splice(0))));
    return events.flat().includes(last);
  });
  return events.map((pages) => pages.filter((page) => page !== last));
}
const pagesOf = async (...apps) =>
  (await eventsOf(...apps))
    .flat()
    .map((page) => page.replace(SITE, ''))
    .sort();

test('each change of what is listed names its pages, and nothing else does', async () => {
  const app = await start();
  const { documentId } = await publish(app, video('a', { loc: '/a' }));
  expect(await pagesOf(app)).toEqual(['/a']);

  await act(app, 'update', { documentId, data: { loc: '/b' } });
  await act(app, 'create', { data: video('draft') });
  await publish(app, video('embargoed', { publicationDate: '2090-01-01T00:00:00Z' }));
  await publish(app, video('over', { expirationDate: inMs(-1) }));
  await app.run(
    ({ strapi, videos }, documentId) =>
      strapi.db
        .transaction(() => videos.publish({ documentId }).then(() => Promise.reject()))
        .catch(() => {}),
    documentId
  );
  expect(await pagesOf(app)).toEqual([]);

  await act(app, 'publish', { documentId });
  expect(await pagesOf(app)).toEqual(['/a', '/b']);
  await app.run(
    ({ rows }, documentId) => rows.updateMany({ where: { documentId }, data: { loc: '/c' } }),
    documentId
  );
  expect(await pagesOf(app)).toEqual(['/b', '/c']);
  await act(app, 'unpublish', { documentId });
  expect(await pagesOf(app)).toEqual(['/c']);
});

test('a date is told once among two instances, and after a time in which none ran', async () => {
  const apps = [await start(), await start()];
  await publish(apps[0], video('soon', { publicationDate: inMs(2500) }));
  const told = (app) => app.run(() => globalThis.heard.length);
  await eventually(async () => (await told(apps[0])) + (await told(apps[1])));
  await sleep(3000);
  expect(await pagesOf(...apps)).toEqual(['/watch/soon']);

  const end = inMs(4000);
  await publish(apps[0], video('ending', { expirationDate: end }));
  await pagesOf(...apps);
  await Promise.all(apps.map((app) => app.kill()));
  await sleep(Date.parse(end) - Date.now());
  const app = await start();
  await eventually(async () =>
    (await app.run(() => globalThis.heard.flat())).includes(video('ending').loc)
  );
});

test('an import sends batches, and so does a change of address', async () => {
  const app = await project.start();
  const setSite = (value) =>
    app.admin('POST', '/video-sitemap/settings', { changes: [{ name: 'siteUrl', value }] });
  await setSite(SITE);
  await importContent(
    app,
    toCsv(Array.from({ length: 2500 }, (_, n) => video(n, { loc: `/${n}` }))),
    { publish: true }
  );
  const events = await eventsOf(app);
  expect(new Set(events.flat()).size).toBe(2500);
  expect(Math.max(...events.map(({ length }) => length))).toBeLessThanOrEqual(1000);
  await setSite('https://new.example.com');
  const moved = () =>
    app.run(() => new Set(globalThis.heard.flat().filter((page) => page.includes('//new.'))).size);
  await eventually(async () => (await moved()) === 2500);
});

test('chosen webhooks get the events with their headers; one that hangs delays nothing, and one that fails is tried again', async () => {
  const bodies = { '/good': [], '/flaky': [], '/unchosen': [] };
  const mock = await startMock({
    '/hangs': () => {},
    '*': async ({ pathname }, _, request) => {
      const count = bodies[pathname]?.push({
        ...(await require('node:stream/consumers').json(request)),
        key: request.headers['x-key'],
      });
      return { status: !count || (pathname === '/flaky' && count === 1) ? 503 : 200 };
    },
  });
  try {
    const app = await start({
      imports: { down: { url: `${mock.url}/down`, everyMinutes: 1e6 } },
      outbound: { allowedHosts: [mock.host] },
    });
    for (const name of ['hangs', 'good', 'flaky', 'unchosen']) {
      await app.run(({ strapi }, webhook) => strapi.get('webhookStore').createWebhook(webhook), {
        name,
        url: `${mock.url}/${name}`,
        headers: { 'x-key': name },
        events: [],
      });
    }
    const { webhooks } = (await app.admin('GET', '/video-sitemap/settings')).body.data;
    expect(webhooks[0]).toEqual({ id: expect.any(String), name: 'hangs', isEnabled: true });
    await app.admin('POST', '/video-sitemap/settings', {
      changes: [{ name: 'webhooks', value: webhooks.slice(0, 3).map(({ id }) => id) }],
    });
    await publish(app, video('a'));
    const changes = (path) => bodies[path].filter(({ event }) => event === 'video-sitemap.change');
    await eventually(() => changes('/good').length);
    expect(changes('/good')).toEqual([
      {
        event: 'video-sitemap.change',
        createdAt: expect.any(String),
        pages: [video('a').loc],
        key: 'good',
      },
    ]);
    await eventually(() => changes('/flaky').length > 1 || bodies['/flaky'].length > 2);
    await app.admin('POST', '/video-sitemap/imports/schedule', { name: 'down' });
    await eventually(() =>
      bodies['/good'].some(({ event, name }) => event === 'video-sitemap.alert' && name === 'down')
    );
    expect(bodies['/unchosen']).toEqual([]);
  } finally {
    await mock.close();
  }
});
