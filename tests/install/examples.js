const { Readable } = require('node:stream');

const { parseRssFeed } = require('feedsmith');
const { parseSitemap } = require('sitemap');

const { readReference } = require('../support/reference');

const yes = (text) => text && text.trim() === 'yes';

const fromSitemap = (loc, video) => ({
  loc,
  title: video.title,
  description: video.description.trim(),
  thumbnailLoc: video.thumbnail_loc,
  contentLoc: video.content_loc?.trim(),
  playerLoc: video.player_loc.trim(),
  duration: video.duration,
  publicationDate: video.publication_date,
  expirationDate: video.expiration_date,
  rating: video.rating,
  viewCount: video.view_count,
  familyFriendly: yes(video.family_friendly),
  restriction: video.restriction && {
    relationship: video['restriction:relationship'],
    countries: video.restriction.split(' '),
  },
  uploader: video.uploader,
  uploaderInfo: video['uploader:info'],
});

function fromItem({ link, title, description, pubDate, dcterms, media }) {
  const [content] = media.contents;
  return {
    loc: link,
    title: content.title?.value ?? title,
    description: content.description?.value ?? (description || title),
    thumbnailLoc: content.thumbnails[0].url,
    contentLoc: content.url,
    playerLoc: content.player.url,
    duration: content.duration,
    publicationDate: pubDate && new Date(pubDate).toISOString(),
    expirationDate: /end=([^;]+)/.exec(JSON.stringify(dcterms ?? ''))?.[1],
    uploader: content.credits?.[0].value,
  };
}

/** The videos of Google's examples and of a real Vimeo feed, as independent readers give them. */
async function realVideos() {
  const documents = readReference('spec/google-current.id.txt').match(
    /<\?xml[^]*?<\/(?:urlset|rss)>/g
  );
  const videos = [];
  for (const xml of [...documents, readReference('real/rss-vimeo-2024.xml')]) {
    if (xml.includes('<rss')) videos.push(...parseRssFeed(xml).items.map(fromItem));
    else {
      for (const { url, video } of await parseSitemap(Readable.from([xml]))) {
        videos.push(...video.map((tags) => fromSitemap(url, tags)));
      }
    }
  }
  return videos;
}

module.exports = { realVideos };
