const { validateConfig } = require('../../server/src/settings/schema');

test('every setting is optional, and a full set passes', () => {
  const full = {
    siteUrl: 'https://www.example.com/',
    feedsUrl: 'https://www.example.com',
    mediaUrl: 'https://example.com/cms/',
    mrss: { title: 'T', description: 'D', pageSize: 1000 },
    feeds: {
      'partner-1': {
        locale: 'fr',
        host: 'www.example.com',
        category: 'C',
        tag: 't',
        requireFile: true,
      },
    },
    sources: [{ uid: 'api::a.a', populate: '*', toVideos: async () => [] }],
    cache: { directory: 'cache', maxMegabytes: 0 },
    outbound: {
      allowedHosts: ['localhost:3000'],
      timeoutSeconds: 1,
      oembedEndpoints: { vimeo: 'http://proxy/v?player=1' },
    },
  };
  for (const config of [{}, { siteUrl: undefined }, full]) {
    expect(() => validateConfig(config)).not.toThrow();
  }
});

test.each([
  [{ siteURL: 'https://example.com' }, 'siteURL'],
  [{ siteUrl: 'example.com' }, 'siteUrl'],
  [{ siteUrl: 'https://example.com/blog' }, 'siteUrl'],
  [{ feedsUrl: 'https://example.com/?a' }, 'feedsUrl'],
  [{ mediaUrl: 7 }, 'mediaUrl'],
  [{ mrss: { pageSize: 1001 } }, 'mrss.pageSize'],
  [{ mrss: { pageSize: '10' } }, 'mrss.pageSize'],
  [{ mrss: { size: 10 } }, 'size'],
  [{ feeds: { 'a/b': {} } }, 'a/b'],
  [{ feeds: { a: {}, A: {} } }, 'letter case'],
  [{ feeds: { a: { tags: 'x' } } }, 'tags'],
  [{ feeds: { a: { host: 'https://example.com' } } }, 'feeds.a.host'],
  [{ sources: [{ uid: 'api::a.a' }] }, 'sources[0].page'],
  [{ sources: [{ uid: 'api::a.a', page: { en: 'blog/:slug' } }] }, 'sources[0].page.en'],
  [{ sources: [{ uid: 'api::a.a', toVideos: 'no' }] }, 'sources[0].toVideos'],
  [{ outbound: { allowedHosts: ['http://x'] } }, 'allowedHosts'],
])('%j is refused, naming %s', (config, name) => {
  expect(() => validateConfig(config)).toThrow(name);
});
