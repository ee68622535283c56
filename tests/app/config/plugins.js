const path = require('node:path');

module.exports = ({ env }) => {
  const origin = `http://127.0.0.1:${env.int('PORT', 1337)}`;
  return {
    'users-permissions': { config: { jwtSecret: env('JWT_SECRET') } },
    'video-sitemap': {
      enabled: true,
      resolve: path.join(__dirname, '../../..'),
      config: {
        siteUrl: origin,
        mediaUrl: origin,
        feeds: { baking: { category: 'Baking' } },
        sources: [{ uid: 'api::article.article', page: '/articles/:slug' }],
        outbound: { allowedHosts: [new URL(origin).host] },
      },
    },
  };
};
