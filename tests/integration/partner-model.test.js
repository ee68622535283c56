const fc = require('fast-check');
const { holdDate } = require('../support/clock');
const { errorsOf } = require('../support/feeds');
const { createPartner } = require('../support/partner');
const { useProject } = require('../support/strapi');
const { act, video } = require('../support/videos');

const project = useProject();
const COMMON = { takedownDays: 30, pageSize: 3 };
const FEEDS = {
  news: { ...COMMON, category: ['News', 'Sport'], country: 'DE', order: 'modified' },
  files: { ...COMMON, download: true },
};
const HOUR = 3_600_000;

const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(
      'publish',
      'publish',
      'publish',
      'inPlace',
      'draft',
      'republish',
      'unpublish',
      'delete',
      'deleteRows',
      'rollback',
      'wait'
    ),
    documentId: fc.constantFrom('m0', 'm1', 'm2', 'm3', 'm4', 'm5', 'm6'),
    instance: fc.nat(1),
    change: fc.constantFrom(
      'title',
      'title',
      'title',
      'category',
      'restriction',
      'file',
      'download',
      'expiry',
      'schedule',
      'platform'
    ),
    pick: fc.nat(2),
  }),
  { minLength: 250, maxLength: 250 }
);

function changeOf({ change, pick, documentId }, n, now) {
  const at = (hours) => new Date(now + hours * HOUR).toISOString();
  const LONG_AGO = '2020-01-01T00:00:00.000Z';
  return {
    title: { title: `${documentId} ${n}` },
    category: { category: ['News', 'Sport', 'Food'][pick] },
    restriction: {
      restriction: [
        null,
        { relationship: 'allow', countries: ['FR'] },
        { relationship: 'deny', countries: ['US'] },
      ][pick],
    },
    file: { contentLoc: `https://cdn.example.com/${n}.${pick ? 'mp4' : 'm3u8'}` },
    download: { downloadLoc: pick ? `https://private.example.com/${n}.mov` : null },
    expiry: { publicationDate: LONG_AGO, expirationDate: [null, at(-1), at(1.5)][pick] },
    schedule: { publicationDate: pick ? LONG_AGO : at(1.5), expirationDate: pick ? null : at(3.5) },
    platform: { platform: pick ? null : { relationship: 'deny', platforms: ['tv'] } },
  }[change];
}

/** Applies a step to Strapi, and to the video's draft and live values. */
async function apply(app, entry, { kind, documentId }, change) {
  const where = { documentId, publishedAt: { $notNull: true } };
  if (kind === 'publish' || kind === 'draft') {
    const data = {
      ...(entry.draft ??
        video(documentId, {
          documentId,
          category: 'News',
          publicationDate: '2020-01-01T00:00:00.000Z',
        })),
      ...change,
    };
    await act(app, entry.draft ? 'update' : 'create', {
      documentId,
      data,
      status: kind === 'draft' ? 'draft' : 'published',
    });
    Object.assign(entry, { draft: data, live: kind === 'draft' ? entry.live : data });
  } else if (kind === 'inPlace') {
    await app.run(({ rows }, query) => rows.updateMany(query), { where, data: change });
    entry.live &&= { ...entry.live, ...change };
  } else if (kind === 'deleteRows') {
    await app.run(({ rows }, where) => rows.deleteMany({ where }), where);
    entry.live = undefined;
  } else if (kind === 'rollback') {
    await app.run(
      ({ strapi, videos }, documentId) =>
        strapi.db
          .transaction(() => videos.delete({ documentId }).then(() => Promise.reject()))
          .catch(() => {}),
      documentId
    );
  } else if (kind !== 'wait') {
    await act(app, kind === 'republish' ? 'publish' : kind, { documentId });
    Object.assign(
      entry,
      { live: kind === 'republish' ? entry.draft : undefined },
      kind === 'delete' && { draft: undefined }
    );
  }
}

/** What each feed should say of a live video, or nothing. */
function expected(name, live, now) {
  const { title, category, restriction, contentLoc, downloadLoc, publicationDate, expirationDate } =
    live;
  if (Date.parse(publicationDate) > now || Date.parse(expirationDate) <= now) return undefined;
  const file = name === 'files' ? (downloadLoc ?? contentLoc) : contentLoc;
  const isIn =
    name === 'files'
      ? !file.endsWith('m3u8')
      : category !== 'Food' && restriction?.relationship !== 'allow';
  return isIn
    ? {
        shown: `${title} ${category} ${file}`,
        rest: [restriction ?? null, publicationDate, expirationDate ?? null],
      }
    : undefined;
}

test('a partner that goes by guid and modified date always has the right videos, and reads nothing twice', async () => {
  const settings = { feeds: FEEDS, feedsUrl: 'https://cms.example.com' };
  const apps = [await project.start({ settings }), await project.start({ settings })];
  const feeds = Object.keys(FEEDS).map((name) => ({
    name,
    partner: createPartner(`/video-${name}-mrss.xml`),
    last: {},
  }));
  const model = {};
  let [now, notices] = [Date.now(), 0];
  for (const [n, step] of fc.sample(steps, { seed: 3, numRuns: 1 })[0].entries()) {
    now += step.kind === 'wait' ? HOUR : 10;
    await Promise.all(apps.map((app) => holdDate(app, now)));
    await apply(apps[step.instance], (model[step.documentId] ??= {}), step, changeOf(step, n, now));
    for (const feed of feeds) {
      const said = Object.fromEntries(
        Object.entries(model).map(([id, { live }]) => [id, live && expected(feed.name, live, now)])
      );
      const changed = Object.keys(said).filter(
        (id) => JSON.stringify(said[id]) !== JSON.stringify(feed.last[id])
      );
      const news = await feed.partner.poll(apps[1 - step.instance]);
      expect({
        n,
        step,
        feed: feed.name,
        shown: feed.partner
          .shown()
          .map(
            ({ title, media, enclosures }) =>
              `${title} ${media.categories[0].name} ${enclosures[0].url}`
          )
          .sort(),
        read: news.map(({ guid }) => guid.value.split(':')[0]).sort(),
      }).toEqual({
        n,
        step,
        feed: feed.name,
        shown: Object.values(said)
          .flatMap((own) => own?.shown ?? [])
          .sort(),
        read: changed.sort(),
      });
      notices += changed.filter((id) => !said[id]).length;
      feed.last = said;
    }
  }
  expect(notices).toBeGreaterThan(30);
  expect(await Promise.all(apps.map(errorsOf))).toEqual([[], []]);
});
