/* Content types of the kinds that sites keep their videos in, as files of an app. */

const POST = 'api::post.post';
const CATEGORY = 'api::category.category';
const MUX = 'api::mux-asset.mux-asset';
const HOME = 'api::home.home';

const type = (name, attributes, more) => ({
  [`src/api/${name}/content-types/${name}/schema.json`]: {
    kind: 'collectionType',
    collectionName: `${name.replace('-', '_')}s`,
    info: { singularName: name, pluralName: `${name}s`, displayName: name },
    options: { draftAndPublish: true },
    attributes: Object.fromEntries(
      Object.entries(attributes).map(([key, value]) => [
        key,
        typeof value === 'string' ? { type: value } : value,
      ])
    ),
    ...more,
  },
});

const TYPE_FILES = {
  'src/index.js': `module.exports = { register({ strapi }) {
    strapi.customFields.register({ name: 'editor', type: 'richtext' });
  } };`,
  ...type('post', {
    title: 'string',
    slug: 'string',
    summary: 'text',
    link: 'string',
    body: 'richtext',
    html: { type: 'customField', customField: 'global::editor' },
    blocks: 'blocks',
    data: 'json',
    secret: { type: 'string', private: true },
    files: { type: 'media', multiple: true },
    zone: { type: 'dynamiczone', components: ['shared.clip'] },
    category: { type: 'relation', relation: 'manyToOne', target: CATEGORY, inversedBy: 'posts' },
    mux: { type: 'relation', relation: 'oneToOne', target: MUX },
  }),
  ...type('category', {
    slug: 'string',
    trailer: 'string',
    posts: { type: 'relation', relation: 'oneToMany', target: POST, mappedBy: 'category' },
  }),
  ...type(
    'mux-asset',
    {
      title: 'string',
      playback_id: 'string',
      duration: 'decimal',
      isReady: 'boolean',
      signed: 'boolean',
    },
    { options: {} }
  ),
  ...type('home', { title: 'string', link: 'string' }, { kind: 'singleType' }),
};

const clearTypes = (app, uids = [POST, CATEGORY, MUX, HOME]) =>
  app.run(async ({ strapi }, uids) => {
    for (const uid of uids) await strapi.db.query(uid).deleteMany({});
    await strapi.plugin('video-sitemap').service('feeds').settled();
  }, uids);

module.exports = { POST, CATEGORY, MUX, HOME, TYPE_FILES, clearTypes };
