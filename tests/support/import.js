const { randomUUID } = require('node:crypto');

const importPath = (app, file, options) =>
  app.run(
    ({ strapi }, { file, options }) =>
      strapi.plugin('video-sitemap').service('import').importFile(file, options),
    { file, options }
  );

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

module.exports = { importPath, importContent, drafts, toCsv };
