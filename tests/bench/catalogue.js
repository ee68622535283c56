/** The nth video: about 1.1 KB of sitemap XML, in words that compress like prose. */
function ordinary(n) {
  let state = n + 1;
  const next = (below) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 8) % below;
  const word = () =>
    (Math.imul(next(1 + next(4000)) + 7, 2654435761) >>> 0)
      .toString(26)
      .replace(/\d/g, (d) => 'eaiotsnuer'[d])
      .slice(next(5));
  const words = (count) => Array.from({ length: count }, word).join(' ');
  const slug = `${words(3).replaceAll(' ', '-')}-${n}`;
  return {
    loc: `https://www.example.com/watch/${slug}`,
    title: words(8),
    description: `${words(25)} & ${words(25)}.`,
    thumbnailLoc: `https://img.example.com/${slug}.jpg`,
    contentLoc: `https://cdn.example.com/${slug}.mp4`,
    duration: 30 + next(3000),
    publicationDate: new Date(1.6e12 + n * 60_000).toISOString(),
    rating: next(51) / 10,
    viewCount: String(next(1e6)),
    familyFriendly: true,
    restriction: n % 4 ? null : { relationship: 'allow', countries: ['US', 'CA', 'GB'] },
    uploader: words(2),
    tags: [word(), word(), n < 500 ? 'rare' : word()],
    category: n % 2 ? 'Odd' : 'Even',
  };
}

/** Another shape: paths in Japanese, five videos a page, players, prices, and a third expired. */
function awkward(n) {
  const text = (length) =>
    Array.from({ length }, (_, at) =>
      String.fromCharCode(0x4e00 + ((n * 31 + at * at) % 3000))
    ).join('');
  return {
    loc: `/動画/${Math.floor(n / 5)}?part=1&lang=ja`,
    title: text(40),
    description: `${text(300)} <b> ${text(100)}`,
    thumbnailLoc: `https://i.ytimg.com/vi/${n}/hqdefault.jpg`,
    playerLoc: `https://www.youtube.com/watch?v=${String(n).padStart(11, 'A')}`,
    publicationDate: '2020-01-01T00:00:00Z',
    expirationDate: n % 3 === 2 ? '2021-01-01T00:00:00Z' : '2090-01-01T00:00:00Z',
    uploader: text(6),
    uploaderInfo: 'https://people.example.com/1',
    platform: { relationship: 'deny', platforms: ['tv'] },
    tags: Array.from({ length: 12 }, (_, at) => text(3 + at)),
    prices: [{ type: 'rent', currency: 'JPY', amount: 300 }],
  };
}

/** Adds published videos `from` to `to`, each with its draft, as `doc<n>`. */
const grow = (app, shape, from, to) =>
  app.run(
    async ({ strapi, rows, require }, { shape, from, to }) => {
      const make = require('../bench/catalogue')[shape];
      const knex = strapi.db.connection;
      const TABLE = 'video_sitemap_videos';
      const isSqlite = strapi.db.dialect.client === 'sqlite';
      if (isSqlite) await knex.raw('pragma cache_size = -2000000');
      await strapi.db.transaction(async ({ trx }) => {
        const [{ last }] = await trx(TABLE).max({ last: 'id' });
        for (let start = from; start < to; start += 250) {
          const data = [];
          for (let n = start; n < Math.min(start + 250, to); n++) {
            data.push({ ...make(n), documentId: `doc${n}`, locale: 'en' });
          }
          await rows.createMany({ data });
        }
        const published =
          /^(?:id|published_at|page_hash|listed_.*|feed_order|sitemap_bytes|facets|left_out)$/;
        const columns = Object.keys(await trx(TABLE).columnInfo()).filter(
          (name) => !published.test(name)
        );
        await trx.raw(
          `insert into ${TABLE} (${columns}) select ${columns} from ${TABLE} where id > ?`,
          [last ?? 0]
        );
      });
      if (!isSqlite) await knex.raw(`vacuum analyze ${TABLE}`);
    },
    { shape, from, to }
  );

module.exports = { ordinary, awkward, grow };
