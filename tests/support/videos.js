const video = (name, more) => ({
  loc: `https://www.example.com/watch/${name}`,
  title: String(name),
  description: `About ${name}.`,
  thumbnailLoc: `https://img.example.com/${name}.jpg`,
  contentLoc: `https://cdn.example.com/${name}.mp4`,
  ...more,
});

const EVERY_FIELD = video('full', {
  title: 'Q&A; <live> &amp; "more" 🎬',
  description: 'Line one\r\nline two: use <b> for bold, ]]> too.',
  playerLoc: 'https://www.example.com/embed/full?a=1&b=2',
  duration: 3725,
  publicationDate: '2020-02-03T04:05:06.789Z',
  expirationDate: '2099-01-01T00:00:00.000Z',
  rating: 4.25,
  viewCount: '5000000000',
  familyFriendly: false,
  restriction: { relationship: 'deny', countries: ['CA', 'MX'] },
  platform: { relationship: 'allow', platforms: ['web', 'tv'] },
  requiresSubscription: true,
  uploader: 'The & Bakery',
  uploaderInfo: 'https://people.example.com/bakery',
  live: true,
  tags: ['rye & wheat', '日本語'],
  category: 'Baking',
  prices: [
    { type: 'rent', currency: 'EUR', amount: 1.99 },
    { type: 'purchase', currency: 'JPY', amount: 1200 },
  ],
  mimeType: 'video/webm',
  fileSize: '3000000000',
  width: 1920,
  height: 1080,
  thumbnailWidth: 640,
  thumbnailHeight: 360,
  keyMoments: [
    { start: 0, name: 'Mix & <fold>' },
    { start: 61, name: 'Bake' },
  ],
  captionTracks: [
    { url: 'https://cdn.example.com/full.vtt?a=1&b=2', language: 'pt-BR' },
    { url: 'https://cdn.example.com/full.srt', language: 'en' },
  ],
  broadcastStart: '2020-02-03T18:00:00.000Z',
  broadcastEnd: '2020-02-03T19:00:00.000Z',
  downloadLoc: 'https://private.example.com/master.mov',
});

const publish = (app, data, more) =>
  app.run(({ videos }, params) => videos.create({ status: 'published', ...params }), {
    data,
    ...more,
  });

/** Calls a Document Service method of any content type. */
const actOn = (app, uid, action, params) =>
  app.run(
    ({ strapi }, [uid, action, params]) => strapi.documents(uid)[action](params),
    [uid, action, params]
  );

/** Calls a Document Service method of the Video type. */
const act = (app, action, params) =>
  app.run(({ videos }, call) => videos[call.action](call.params), { action, params });

const callService = (app, name, method) =>
  app.run(
    ({ strapi }, [name, method]) => strapi.plugin('video-sitemap').service(name)[method](),
    [name, method]
  );

/** Adds the published videos `v<from>` and on, each with a draft, by `createMany`. */
const seed = (app, count, { from = 0, vary = () => ({}) } = {}) =>
  app.run(
    async ({ rows }, { count, from, sources }) => {
      const [video, vary] = sources.map((source) => (0, eval)(`(${source})`));
      for (let start = from; start < from + count; start += 250) {
        const data = [];
        for (let n = start; n < Math.min(start + 250, from + count); n++) {
          const publicationDate = new Date(1.6e12 + n * 1000);
          const row = {
            documentId: `doc${n}`,
            locale: 'en',
            publicationDate,
            ...video(`v${n}`, vary(n)),
          };
          data.push({ ...row, publishedAt: null }, row);
        }
        await rows.createMany({ data });
      }
    },
    { count, from, sources: [String(video), String(vary)] }
  );

const seededTitles = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => `v${from + n}`).sort();

const addLocale = (app, code) =>
  app.run(
    ({ strapi }, code) => strapi.plugin('i18n').service('locales').create({ code, name: code }),
    code
  );

module.exports = {
  video,
  EVERY_FIELD,
  publish,
  act,
  actOn,
  callService,
  seed,
  seededTitles,
  addLocale,
};
