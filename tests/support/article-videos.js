/** Each clip of an article is a video on the article's page. */
module.exports = {
  uid: 'api::article.article',
  populate: { cover: true, clips: true },
  toVideos: (article) =>
    article.clips.map((clip) => ({
      // With no slug there is no page, and the feeds page says so.
      loc: article.slug && `/articles/${article.slug}`,
      title: clip.title ?? article.title,
      description: article.body,
      thumbnailLoc: clip.thumbnail ?? article.cover?.url,
      contentLoc: clip.file,
    })),
};
