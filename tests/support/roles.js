const { UID } = require('./strapi');
const { EVERY_FIELD } = require('./videos');

/** The plugin's own permissions. */
const own = (...actions) =>
  actions.map((action) => ({ action: `plugin::video-sitemap.${action}` }));

/** Rights on videos in the Content Manager: by default, on every field in English and French. */
const manager = (actions, { conditions, ...properties } = {}) =>
  actions.map((action) => ({
    action: `plugin::content-manager.explorer.${action}`,
    subject: UID,
    conditions,
    properties: {
      ...(action !== 'publish' && { fields: Object.keys(EVERY_FIELD) }),
      locales: ['en', 'fr'],
      ...properties,
    },
  }));

module.exports = { own, manager };
