const { randomUUID } = require('node:crypto');

const callImport = (app, method, ...given) =>
  app.run(
    ({ strapi }, [method, given]) => {
      const service = strapi.plugin('video-sitemap').service('import');
      return service[method](...given);
    },
    [method, given.filter(Boolean)]
  );

const importPath = (app, file, options) => callImport(app, 'importFile', file, options);

/** Imports text or bytes, as a file of its own: another import may still be reading the last. */
const importContent = (app, content, options) =>
  importPath(app, app.project.write(`uploads/${randomUUID()}`, content), options);

const drafts = (app, params) =>
  app.run(({ videos }, params) => videos.findMany({ sort: 'id', ...params }), params);

const toCsv = (videos) => {
  const names = [...new Set(videos.flatMap(Object.keys))];
  return [names, ...videos.map((video) => names.map((name) => video[name] ?? ''))]
    .map((cells) => `${cells.join()}\n`)
    .join('');
};

/** An mRSS feed. An item's `more` is XML to add to it. */
const toMrss = (videos) =>
  `<rss xmlns:media="http://search.yahoo.com/mrss/" xmlns:dcterms="http://purl.org/dc/terms/"><channel>${videos
    .map(
      ({ id, loc, title, description, thumbnailLoc, contentLoc, more = '' }) =>
        `<item>${id ? `<guid>${id}</guid>` : ''}<link>${loc}</link><title>${title}</title>
        <description>${description}</description><media:thumbnail url="${thumbnailLoc}"/>
        ${contentLoc ? `<media:content url="${contentLoc.replaceAll('&', '&amp;')}"/>` : ''}${more}</item>`
    )
    .join('')}</channel></rss>`;

module.exports = { callImport, toMrss, importPath, importContent, drafts, toCsv };
