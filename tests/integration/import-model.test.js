const fc = require('fast-check');

const { drafts, importContent, toCsv } = require('../support/import');
const { useStrapi } = require('../support/strapi');
const { act, video } = require('../support/videos');

/* A sheet and editors change the same videos at random. The uploader says which video is which. */

const app = useStrapi();

const VIDEOS = 6;
const OF_THE_SHEET = [
  'retitle',
  'refile',
  'resign',
  'move',
  'recategorise',
  'empty',
  'drop',
  'shuffle',
];
const OF_EDITORS = ['edit', 'edit', 'editDraft', 'publish', 'unpublish', 'delete'];

const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(...OF_THE_SHEET, ...OF_EDITORS),
    at: fc.nat(VIDEOS - 1),
    field: fc.constantFrom('title', 'loc', 'contentLoc', 'category', 'description'),
    publishes: fc.constantFrom(true, true, true, false),
  }),
  { minLength: 70, maxLength: 70 }
);

function changeSheet(model, { kind, at }, n) {
  const entry = model[at];
  const { row } = entry;
  if (kind === 'shuffle') entry.order = -n;
  else if (kind === 'drop') entry.isDropped = !entry.isDropped;
  // A row that no run sees between two changes could be any video.
  else if (entry.isDropped) return;
  else if (kind === 'retitle') row.title = `title${n}`;
  else if (kind === 'refile') row.contentLoc = video(`file${n}`).contentLoc;
  else if (kind === 'resign') {
    row.contentLoc = `${row.contentLoc.split('?')[0]}?Expires=${n}&Signature=s${n}`;
  } else if (kind === 'move') row.loc = video(`page${n}`).loc;
  else row.category = kind === 'empty' ? '' : `category${n}`;
}

async function actAsEditor(entry, { kind, field }, n) {
  if (entry.isDeleted) return;
  const { documentId } = entry;
  if (kind.startsWith('edit')) {
    const data = { [field]: video(`edited${n}`)[field] ?? `edited${n}` };
    await act(app, 'update', { documentId, data, status: kind === 'edit' ? 'published' : 'draft' });
    Object.assign(entry.edits, data);
  } else await act(app, kind, { documentId });
  entry.isDeleted = kind === 'delete';
  if (kind === 'editDraft') entry.isPending = true;
  if (kind === 'edit' || kind === 'publish') entry.isPending = false;
}

test.each([
  [1, false],
  [2, false],
  [3, true],
  [4, true],
])("no video is doubled and no editor's value is lost: seed %d, ids %s", async (seed, hasIds) => {
  const model = Array.from({ length: VIDEOS }, (_, n) => ({
    row: video(`v${n}`, { uploader: `u${n}`, category: 'first', ...(hasIds && { id: n + 1 }) }),
    order: n,
    edits: {},
  }));
  function run(publish) {
    const rows = model.filter(({ isDropped }) => !isDropped).sort((a, b) => a.order - b.order);
    const csv = toCsv([video('steady'), ...rows.map(({ row }) => row)]);
    return importContent(app, csv, { name: 'sheet', missing: 'unpublish', publish });
  }
  const stored = (status) =>
    drafts(app, { status, filters: { uploader: { $notNull: true } }, sort: 'uploader' });
  await run(true);
  (await stored()).forEach(({ documentId }, at) => (model[at].documentId = documentId));

  for (const [n, step] of fc.sample(steps, { seed, numRuns: 1 })[0].entries()) {
    const isEditors = OF_EDITORS.includes(step.kind);
    // Rare, or the videos would soon be gone.
    if (step.kind === 'delete' && step.at > 1) continue;
    if (isEditors) await actAsEditor(model[step.at], step, n);
    else changeSheet(model, step, n);
    await run(step.publishes);

    const expected = model
      .filter(({ isDeleted }) => !isDeleted)
      .map(({ documentId, row, edits, isPending, isDropped }) => {
        const { title, loc, contentLoc, category } = row;
        const followed =
          isPending || isDropped ? {} : { title, loc, contentLoc, category: category || null };
        return { documentId, ...followed, ...edits };
      });
    expect({ n, step, videos: await stored() }).toMatchObject({ n, step, videos: expected });
  }
});
