const fc = require('fast-check');

const { crawlMrss, crawlSitemap, valuesIn } = require('../support/feeds');
const { MANAGER, useStrapi } = require('../support/strapi');
const { act, addLocale, seed, video } = require('../support/videos');

const app = useStrapi();

// Close to 1,000 videos, so the sitemap passes back and forth between one file and an index.
const BACKGROUND = 996;
const DOCUMENTS = ['m0', 'm1', 'm2', 'm3', 'm4', 'm5'];

const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(
      'save',
      'save',
      'publish',
      'publish',
      'saveAndPublish',
      'saveAndPublish',
      'unpublish',
      'delete',
      'discard',
      'rollback',
      'bulkPublish',
      'bulkUnpublish',
      'expire'
    ),
    documentId: fc.constantFrom(...DOCUMENTS),
    locale: fc.constantFrom('en', 'fr'),
    page: fc.nat(3),
  }),
  { minLength: 120, maxLength: 120 }
);

/** Applies one step to Strapi, and to the model: the draft and live values of each document and locale. */
async function apply(model, { kind, documentId, locale, page }, n) {
  const entry = (model[`${documentId} ${locale}`] ??= { documentId, locale });
  const params = { documentId, locale };
  const data = video(`step${n}`, {
    loc: `https://www.example.com/page/${page}`,
    expirationDate: null,
    publicationDate: '2020-01-01T00:00:00Z',
  });
  const inLocale = Object.values(model).filter((other) => other.locale === locale && other.draft);
  const bulk = (action) =>
    app.admin('POST', `${MANAGER}/actions/${action}?locale=${locale}`, {
      documentIds: inLocale.map((other) => other.documentId),
    });

  if (kind === 'save' || kind === 'saveAndPublish' || kind === 'expire') {
    const status = kind === 'save' ? 'draft' : 'published';
    if (kind === 'expire') data.expirationDate = '2021-01-01T00:00:00Z';
    await act(app, entry.draft ? 'update' : 'create', {
      ...params,
      status,
      data: { ...data, documentId },
    });
    Object.assign(entry, { draft: data, live: kind === 'save' ? entry.live : data });
  } else if (kind === 'publish' || kind === 'unpublish' || kind === 'delete') {
    await act(app, kind, params);
    Object.assign(
      entry,
      { live: kind === 'publish' ? entry.draft : undefined },
      kind === 'delete' && { draft: undefined }
    );
  } else if (kind === 'discard' && entry.live) {
    await act(app, 'discardDraft', params);
    entry.draft = entry.live;
  } else if (kind === 'rollback') {
    await app.run(
      ({ strapi, videos }, call) =>
        strapi.db
          .transaction(() => videos.update(call).then(() => Promise.reject()))
          .catch(() => {}),
      { ...params, data, status: 'published' }
    );
  } else if (kind.startsWith('bulk') && inLocale.length) {
    expect((await bulk(kind)).status).toBe(200);
    for (const other of inLocale) other.live = kind === 'bulkPublish' ? other.draft : undefined;
  }
}

const isModelled = (title) => title.startsWith('step');

async function readFeeds() {
  const [sitemap, mrss] = [await crawlSitemap(app), await crawlMrss(app)];
  const titles = [valuesIn(sitemap, 'video:title'), valuesIn(mrss, 'title')];
  expect(titles.map((all) => all.filter((title) => !isModelled(title)).length)).toEqual([
    BACKGROUND,
    BACKGROUND,
  ]);
  const pages = valuesIn(mrss, 'link');
  return {
    sitemap: titles[0].filter(isModelled).sort(),
    mrss: titles[1]
      .flatMap((title, at) => (isModelled(title) ? `${title} ${pages[at]}` : []))
      .sort(),
  };
}

test('a random run of edits, with readers running, always matches a simple model', async () => {
  await addLocale(app, 'fr');
  await seed(app, BACKGROUND);
  const model = {};
  let isOver = false;
  const reader = (async () => {
    while (!isOver) await readFeeds();
  })();
  reader.catch(() => (isOver = true));

  try {
    for (const [n, step] of fc.sample(steps, { seed: 7, numRuns: 1 })[0].entries()) {
      await apply(model, step, n);
      const listed = Object.values(model).flatMap(({ live }) =>
        live && !live.expirationDate ? live : []
      );
      expect({ step, ...(await readFeeds()) }).toEqual({
        step,
        sitemap: listed.map(({ title }) => title).sort(),
        mrss: listed.map(({ title, loc }) => `${title} ${loc}`).sort(),
      });
    }
  } finally {
    isOver = true;
  }
  await reader;
});
