import { isDeepStrictEqual } from 'node:util';
import { updateRows } from '../../catalogue/bulk';
import { columnOf, type ImportMemory, type Row } from '../../catalogue/columns';
import { memoryWithout } from '../../catalogue/overrides';
import { lockVideos, videoTable } from '../../catalogue/table';
import { jsonAsText } from '../../db/dialect';
import { atomically } from '../../db/transactions';
import { addTasks } from '../../jobs/tasks';
import type { App } from '../../settings';
import { FIELDS, isUnset, MEDIA_FIELDS, normalForm, pathOfUpload, withUrls } from '../../shared';
import type { Bases, Field, Unchecked } from '../../shared';
import { inBatches, yieldToRequests } from '../../util/batches';
import { toMark, writerOf } from '../memory';
import { followFates, type Followed } from './fates';

const IDS_A_STEP = 2000;

/** The videos that have a file whose URL is like one of these SQL patterns. No index can tell, so all are read in short steps. */
async function* videosLike(
  { strapi, background }: App,
  patterns: string[]
): AsyncGenerator<string> {
  const highest = async (): Promise<number> =>
    Number((await videoTable(strapi).max({ id: 'id' }))[0].id);
  // A publish replaces a row with one of a higher id, so the end is looked for again.
  for (
    let after = 0, last = 0;
    after < last || after < (last = await highest());
    await yieldToRequests()
  ) {
    background.signal.throwIfAborted();
    const query = videoTable(strapi).whereBetween('id', [
      after + 1,
      (after = Math.min(after + IDS_A_STEP, last)),
    ]);
    query.where((like) => {
      for (const field of MEDIA_FIELDS) {
        const column = columnOf(field);
        for (const pattern of patterns) {
          if (!FIELDS[field].links?.map) like.orWhere(column, 'like', pattern);
          else like.orWhereRaw(`${jsonAsText(strapi, column)} like lower(?)`, [`%${pattern}`]);
        }
      }
    });
    yield* new Set<string>(await query.pluck('document_id'));
  }
}

/** What an import wrote stays that import's to change. */
function remarked(row: Row, memory: ImportMemory, changes: Unchecked, bases: Bases): ImportMemory {
  const hashes = { ...memory.hashes };
  for (const field of Object.keys(changes) as Field[]) {
    const writer = writerOf(hashes[field], normalForm(field, row[field], bases));
    if (writer === undefined) continue;
    hashes[field] = isUnset(changes[field])
      ? undefined
      : toMark(normalForm(field, changes[field], bases), writer);
  }
  return { ...memory, hashes };
}

/** Changes drafts and published versions in place, which publishes nothing that is pending. */
async function rewrite(
  app: App,
  patterns: string[],
  changesOf: (rows: Row[]) => Promise<Followed[]>
): Promise<void> {
  const { strapi, settings } = app;
  for await (const documentIds of inBatches(videosLike(app, patterns), 20)) {
    await atomically(strapi, async () => {
      const rows = await lockVideos(strapi, documentIds);
      for (const [at, { changes, causes }] of (await changesOf(rows)).entries()) {
        const row = rows[at];
        if (Object.entries(changes).every(([field, value]) => row[field as Field] === value)) {
          continue;
        }
        const earlier = row.absenceCauses?.filter(({ field }) => !(field in changes)) ?? [];
        // The source's own thumbnail takes the place of an editor's that is gone.
        const losesOverride = row.sourceMemory && changes.thumbnailLoc === null;
        await updateRows(strapi, [row], {
          ...changes,
          updatedAt: row.updatedAt,
          imported: row.imported && remarked(row, row.imported, changes, settings.bases),
          absenceCauses: earlier.length + causes.length ? [...earlier, ...causes] : null,
          ...(losesOverride && { sourceMemory: memoryWithout(row, 'thumbnailLoc') }),
        });
        if (losesOverride) await addTasks(strapi, 'entry', [{ subject: String(row.sourceEntry) }]);
      }
    });
  }
}

/** Brings the videos of these assets up to date. `urls` has the URL of each, by subject. */
export function followAssets(app: App, urls: Map<string, string>): Promise<void> {
  // The end of a name is the same in every spelling of its URL, and for each size of an image.
  const ends = new Set([...urls.values()].map((url) => /[\w.-]*$/.exec(url.slice(-14))?.[0]));
  const patterns = [...ends].map((end) => `%${end}%`);
  return rewrite(app, patterns, (rows) => followFates(app, rows, (subject) => urls.has(subject)));
}

/** Turns the outdated URLs of uploads into paths, which follow `mediaUrl`. */
export function turnIntoPaths(app: App, bases: Bases, formerUrls: string[]): Promise<void> {
  const changesOf = (row: Row): Unchecked =>
    Object.fromEntries(
      MEDIA_FIELDS.map(
        (field) =>
          [
            field,
            withUrls(field, row[field], (url) => pathOfUpload(url, bases, formerUrls) ?? url),
          ] as const
      ).filter(([field, value]) => !isDeepStrictEqual(value, row[field]))
    );
  const patterns = [...formerUrls, 'http://localhost%', 'http://127.0.0.1%'].map(
    (base) => `${base}/uploads/%`
  );
  return rewrite(app, patterns, async (rows) =>
    rows.map((row) => ({ changes: changesOf(row), causes: [] }))
  );
}
