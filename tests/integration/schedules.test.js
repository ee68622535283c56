const { eventually, listedTitles } = require('../support/feeds');
const { startMock } = require('../support/http');
const { callImport, toMrss } = require('../support/import');
const { manager, own } = require('../support/roles');
const { useProject } = require('../support/strapi');
const { video } = require('../support/videos');

const project = useProject();
let mock;
beforeEach(async () => void (mock = await startMock()));
afterEach(() => mock.close());

const following = (everyMinutes) => ({
  settings: {
    imports: { partner: { url: mock.url, everyMinutes, publish: true, missing: 'unpublish' } },
    outbound: { allowedHosts: [mock.host] },
  },
});

function serve(...names) {
  const etag = `"${names}"`;
  mock.routes['*'] = (_, __, { headers }) =>
    headers['if-none-match'] === etag
      ? { status: 304 }
      : { headers: { etag }, body: toMrss(names.map((name) => video(name))) };
}

const runsOf = async (app) =>
  (await app.admin('GET', '/video-sitemap/imports')).body.data.schedules[0].runs;

test('a list is followed by itself, by one instance at a time, and not read again while unchanged', async () => {
  serve('a', 'b');
  const apps = await project.startPair(following(0.02));
  await eventually(
    async () => (await runsOf(apps[0])).filter(({ counts }) => counts.notModified).length > 3
  );
  serve('b', 'c');
  await eventually(async () =>
    (await runsOf(apps[1])).some(({ counts }) => counts.unpublished && counts.created)
  );
  expect(await listedTitles(apps[0])).toEqual(['b', 'c']);
  const starts = (await runsOf(apps[0])).map(({ startedAt }) => startedAt);
  expect(Math.min(...starts.slice(1).map((time, at) => starts[at] - time))).toBeGreaterThan(600);
});

test('a feed that is down, empty or cut short takes nothing down, and a failure is announced', async () => {
  serve('a', 'b');
  const app = await project.start(following(60));
  await app.run(({ strapi }) => {
    globalThis.alerts = [];
    strapi.eventHub.on('video-sitemap.alert', (alert) => globalThis.alerts.push(alert));
  });
  const run = () => callImport(app, 'run', 'partner');
  await run();
  for (const [answer, cause] of [
    [{ status: 500 }, 'answered 500'],
    [{ body: '' }, 'is empty'],
    [{ body: toMrss([video('a'), video('b')]).slice(0, -100) }, 'cut short'],
  ]) {
    mock.routes['*'] = answer;
    await expect(run()).rejects.toThrow(cause);
    expect((await runsOf(app))[0]).toMatchObject({
      state: 'failed',
      error: expect.stringContaining(cause),
    });
  }
  serve();
  expect(await run()).toMatchObject({ found: 0, unpublished: 0 });
  expect(await listedTitles(app)).toEqual(['a', 'b']);
  expect(await app.run(() => globalThis.alerts)).toMatchObject(
    Array(3).fill({ kind: 'import', name: 'partner' })
  );
  await expect(callImport(app, 'run', 'other')).rejects.toThrow('no entry "other"');
});

test('"Run now" needs the rights that the schedule uses', async () => {
  serve('a');
  const app = await project.start(following(60));
  await callImport(app, 'run', 'partner');
  serve('a', 'b');
  const runNow = async (user) =>
    (await user('POST', '/video-sitemap/imports/schedule', { name: 'partner' })).status;
  const drafter = await app.createAdmin([
    ...own('import'),
    ...manager(['read', 'create', 'update'], { locales: ['en'] }),
  ]);
  expect([await runNow(drafter), await runNow(app.admin)]).toEqual([403, 200]);
  await eventually(
    async () => (await runsOf(app)).filter(({ counts }) => counts.created).length === 2
  );
  expect(await listedTitles(app)).toEqual(['a', 'b']);
});
