const { embedsIn, videosInJson } = require('../../server/src/ingest/sources/embeds');
const { toHtml } = require('../../server/src/ingest/sources/rich-text');

const ID = '_bc_EF_-12_';
const LINK = `https://youtu.be/${ID}`;
const EMBED = `https://www.youtube.com/embed/${ID}`;

const mediaOf = (videos) => videos.map(({ playerLoc, contentLoc }) => playerLoc ?? contentLoc);
const videosIn = (attribute, value) => embedsIn(toHtml(attribute, value, 1e6) ?? '').videos;
const inMarkdown = (text) => videosIn({ type: 'richtext' }, text);

test.each([
  [`Before.\n\n${LINK}\n\nAfter.`, [LINK]],
  [`<${LINK}>`, [LINK]],
  [`[Watch it](${LINK})`, [LINK]],
  ['[a.mp4](/uploads/a.mp4)', ['/uploads/a.mp4']],
  [`<iframe src="//www.youtube.com/embed/${ID}"></iframe>`, [EMBED]],
  [`<iframe src="about:blank" data-src="${EMBED}"></iframe>`, [EMBED]],
  [`<figure class="media"><oembed url="${LINK}"></oembed></figure>`, [LINK]],
  [`<lite-youtube videoid="${ID}"></lite-youtube>`, [LINK]],
  ['<video><source src="/a.webm"><source src="/a.mp4"></video>', ['/a.webm']],
  ['<video src="/stream?id=1"></video>', ['/stream?id=1']],
  [`See ${LINK} for more.`, []],
  [`See [this](${LINK}).`, []],
  [`\`${LINK}\``, []],
  [`\`\`\`\n<iframe src="${EMBED}"></iframe>\n\`\`\``, []],
  [`    ${LINK}`, []],
  [`<pre><iframe src="${EMBED}"></iframe></pre>`, []],
  [`<!-- <iframe src="${EMBED}"></iframe> -->`, []],
  ['<iframe src="https://maps.example.com/embed"></iframe>', []],
  ['https://www.youtube.com/@channel', []],
  ['https://code.example.com/index.ts', []],
])('the Markdown %j has %j', (text, media) => {
  expect(mediaOf(inMarkdown(text))).toEqual(media);
});

test('an embed gives its poster and title, but not the title that every player has', () => {
  expect(
    inMarkdown(
      `<video src="/a.mp4" poster="/a.jpg" title="A"></video><iframe title="YouTube video player" src="${EMBED}"></iframe>`
    )
  ).toEqual([{ contentLoc: '/a.mp4', thumbnailLoc: '/a.jpg', title: 'A' }, { playerLoc: EMBED }]);
});

test("another editor's HTML may be indented", () => {
  const html = `<div>\n\n    <oembed url="${LINK}"></oembed>\n</div>`;
  expect(mediaOf(videosIn({ type: 'richtext', customField: 'editor' }, html))).toEqual([LINK]);
});

const text = (words, more) => ({ type: 'text', text: words, ...more });
const link = (url) => ({ type: 'link', url, children: [text(url)] });

test.each([
  ['paragraph', [text(''), link(LINK), text('')], [LINK]],
  ['paragraph', [text(LINK)], [LINK]],
  ['paragraph', [text(`<iframe src="${EMBED}"></iframe>`)], [EMBED]],
  ['paragraph', [text('See '), link(LINK)], []],
  ['paragraph', [text(`<iframe src="${EMBED}"></iframe>`, { code: true })], []],
  ['code', [text(LINK)], []],
])('a %s block of %j has %j', (type, children, media) => {
  expect(mediaOf(videosIn({ type: 'blocks' }, [{ type, children }]))).toEqual(media);
});

test.each([
  [
    {
      url: LINK,
      thumbnail: 'data:image/png;base64,AA',
      oembed: { title: 'T', thumbnail_url: 'https://i.example.com/t.jpg' },
    },
    [{ playerLoc: LINK, title: 'T', thumbnailLoc: 'https://i.example.com/t.jpg' }],
  ],
  [
    {
      url: 'https://tube.example.com/w/1',
      oembed: { type: 'video', html: '<iframe src="https://tube.example.com/e/1"></iframe>' },
    },
    [{ playerLoc: 'https://tube.example.com/e/1' }],
  ],
  [
    {
      url: 'https://sound.example.com/1',
      oembed: { type: 'rich', html: '<iframe src="https://sound.example.com/e"></iframe>' },
    },
    [],
  ],
  [JSON.stringify({ provider: 'youtube', providerUid: ID, url: LINK }), [{ playerLoc: LINK }]],
  [{ provider: 'vimeo', providerUid: '76979871' }, [{ playerLoc: 'https://vimeo.com/76979871' }]],
  [{ list: [{ src: '/a.mp4' }, `See ${LINK}`] }, [{ contentLoc: '/a.mp4' }]],
])('the JSON %j has %j', (value, videos) => {
  expect(videosInJson(value)).toEqual(videos);
});
