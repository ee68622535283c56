const fs = require('node:fs');
const path = require('node:path');

const sharp = require('sharp');

/* Uploads through Strapi's own media library. */

const image = (width, height) =>
  sharp({ create: { width, height, channels: 3, background: '#c96' } })
    .png()
    .toBuffer();

/** `content` is a count of bytes, or an image's width and height. With `replaces`, it takes that file's place. */
async function upload(app, name, content = 3000, { replaces, data = {}, mimetype } = {}) {
  const isImage = Array.isArray(content);
  const filepath = app.project.write(
    `incoming/${name}`,
    isImage ? await image(...content) : Buffer.alloc(content)
  );
  const file = {
    filepath,
    originalFilename: name,
    mimetype: mimetype ?? (isImage ? 'image/png' : `video/${path.extname(name).slice(1)}`),
    size: fs.statSync(filepath).size,
  };
  return app.run(
    async ({ strapi }, { file, id, data }) => {
      const service = strapi.plugin('upload').service('upload');
      const saved = id
        ? await service.replace(id, { data: { fileInfo: {} }, file })
        : (await service.upload({ data, files: file }))[0];
      return strapi.db.query('plugin::upload.file').findOne({ where: { id: saved.id } });
    },
    { file, id: replaces?.id, data }
  );
}

const removeUpload = (app, file) =>
  app.run(({ strapi }, file) => strapi.plugin('upload').service('upload').remove(file), file);

/** Stands in for a private bucket, which gives each upload a new URL and signs it at every read. */
const useBucket = (app) =>
  app.run(({ strapi }) => {
    let count = 0;
    async function store(file) {
      file.stream?.destroy();
      file.url = `https://bucket.example.com/v${++count}/${file.hash}${file.ext}`;
    }
    const { provider } = strapi.plugin('upload');
    Object.assign(provider, {
      upload: store,
      uploadStream: store,
      replace: store,
      replaceStream: store,
      async delete() {},
      isPrivate: () => true,
      getSignedUrl: async ({ url }) => ({
        url: `${url}?X-Amz-Expires=900&X-Amz-Signature=${++count}`,
      }),
    });
  });

module.exports = { image, upload, removeUpload, useBucket };
