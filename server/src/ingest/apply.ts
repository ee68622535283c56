import { isDeepStrictEqual } from 'node:util';

import { saveVideos, type Save } from '../catalogue/bulk';
import type { ImportMemory, Row } from '../catalogue/columns';
import { hashOfKey, keyOf } from '../catalogue/derive';
import { lockRows } from '../catalogue/locks';
import { toDocumentId, versionsOf, videoTable, type Versions } from '../catalogue/table';
import { run } from '../db/transactions';
import { exclusively } from '../jobs/state';
import type { App } from '../settings';
import { VIDEO_UID } from '../shared/ids';
import { groupBy } from '../util/batches';
import { combine } from '../util/combine';
import { decide, leftAlone, type Decision } from './decide';
import type { Candidate } from './types';

export interface ApplyOptions {
  locale: string;
  publish: boolean;
  dryRun: boolean;
  /** For an import from the admin panel: who runs it, and which existing videos they may change. */
  user?: { id: number; mayChange(rows: Row[]): Promise<Row[]> };
}

/** Made from the key, so the video is found again even after an editor has corrected its URLs. */
const documentIdFor = (key: string, locale: string): string =>
  toDocumentId(`import ${locale} ${key}`);

async function findExisting(
  { strapi, settings }: App,
  keys: string[],
  locale: string
): Promise<Versions[]> {
  const ownIds = keys.map((key) => documentIdFor(key, locale));
  const matches = await strapi.db
    .queryBuilder(VIDEO_UID)
    .select(['documentId'])
    .where({ keyHash: keys.map(hashOfKey) })
    .execute<Row[]>();
  const documentIds = [...new Set([...ownIds, ...matches.map(({ documentId }) => documentId)])];
  const rows = await lockRows(strapi, { documentId: documentIds, locale });
  const byId = groupBy(rows, ({ documentId }) => documentId);
  const byKey = groupBy(rows, (row) => keyOf(row, settings.bases));
  return keys.map((key, at) => {
    const ids = byKey.get(key)?.map(({ documentId }) => documentId) ?? [];
    return versionsOf(byId.get(!ids.length || ids.includes(ownIds[at]) ? ownIds[at] : ids[0]));
  });
}

/** In plain SQL: the video itself does not change, so no hook should hear of it. */
async function remember(
  { strapi }: App,
  rows: (Row | undefined)[],
  memory: ImportMemory
): Promise<void> {
  const ids = rows.flatMap((row) =>
    row && !isDeepStrictEqual(row.imported, memory) ? row.id : []
  );
  if (ids.length) {
    await run(
      strapi,
      videoTable(strapi)
        .whereIn('id', ids)
        .update({ imported: JSON.stringify(memory) })
    );
  }
}

/** Decides on one batch and writes it, all or none. No two candidates may share a key. */
export function applyBatch(
  app: App,
  batch: Candidate[],
  options: ApplyOptions
): Promise<Decision[]> {
  const { strapi, settings } = app;
  const { locale, user } = options;
  const keys = batch.map(({ values }) => keyOf(values, settings.bases));

  return exclusively(strapi, async () => {
    const existing = await findExisting(app, keys, locale);
    const current = existing.map(({ draft, live }) => draft ?? live);
    const known = current.filter((row) => row !== undefined);
    const changeable = new Set(user ? await user.mayChange(known) : known);
    const decisions = batch.map((candidate, at) => {
      const row = current[at];
      if (row && !changeable.has(row)) {
        return leftAlone(candidate, 'Left alone: your role may not change this video.');
      }
      // The file can hold a video under both its first address and its corrected one.
      if (row && current.indexOf(row) < at) {
        return leftAlone(candidate, 'Skipped: an earlier entry is the same video.');
      }
      return decide(candidate, existing[at], options.publish, settings.bases);
    });
    if (options.dryRun) return decisions;

    const now = new Date();
    const saves: Save[] = [];
    for (const [at, { values, memory, publish }] of decisions.entries()) {
      if (!memory) continue;
      const versions = existing[at];
      const imported = values ? combine(memory, { updatedAt: now.getTime() }) : memory;
      const identity = current[at]
        ? {}
        : { documentId: documentIdFor(keys[at], locale), locale, createdBy: user?.id };
      if (values) {
        saves.push({
          versions,
          publish,
          values: combine(values, identity, { imported, updatedBy: user?.id }),
        });
      }
      // The live row keeps it too: discarding a draft must then read as an editor's change.
      if (!publish) {
        await remember(app, [versions.live, values ? undefined : versions.draft], imported);
      }
    }
    await saveVideos(strapi, saves, now);
    return decisions;
  });
}
