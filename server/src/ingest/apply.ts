import { isDeepStrictEqual } from 'node:util';

import { saveAsDocuments, saveVideos, type Save } from '../catalogue/bulk';
import type { Row } from '../catalogue/columns';
import { setColumns, type Versions } from '../catalogue/table';
import { idsOf } from '../db/transactions';
import type { App } from '../settings';
import { workflowOf } from '../strapi/plugins';
import { decide, leftAlone, type Decision } from './decide';
import { identify } from './identify';
import type { Placed } from './types';

export interface ApplyOptions {
  publish: boolean;
  dryRun?: boolean;
  /** For an import from the admin panel: who runs it, and which existing videos they may change. */
  user?: { id: number; mayChange(rows: Row[]): Promise<Row[]> };
}

async function save(
  app: App,
  batch: Placed[],
  existing: Versions[],
  decisions: Decision[],
  { userId, hasWorkflow }: { userId?: number; hasWorkflow: boolean }
): Promise<void> {
  const now = new Date();
  const saves: Save[] = [];
  for (const [at, { values, memory, publish }] of decisions.entries()) {
    const { documentId, locale, source } = batch[at];
    const versions = existing[at];
    const { draft, live } = versions;
    const imported = memory && values ? { ...memory, updatedAt: now.getTime() } : memory;
    const identity =
      draft || live ? {} : { documentId, locale, sourceEntry: source?.entry, createdBy: userId };
    if (values) {
      saves.push({
        versions,
        publish,
        values: { ...values, ...identity, imported, updatedBy: userId },
      });
    }
    if (publish || !imported) continue;
    // The live row keeps the memory too: discarding a draft must then read as an editor's change.
    const unwritten = [live ?? [], (!values && draft) || []].flat();
    const outdated = unwritten.filter((row) => !isDeepStrictEqual(row.imported, imported));
    await setColumns(app.strapi, outdated, { imported: JSON.stringify(imported) });
  }
  await (hasWorkflow ? saveAsDocuments(app.strapi, saves) : saveVideos(app.strapi, saves, now));
}

/** The one way in. The caller holds a transaction and `rows`, among which the candidates are sought. */
export async function applyBatch(
  app: App,
  batch: Placed[],
  rows: Row[],
  options: ApplyOptions
): Promise<Decision[]> {
  const { bases } = app.settings;
  const { user } = options;
  const existing = identify(batch, rows, bases);
  const current = existing.map(({ draft, live }) => draft ?? live);
  const known = current.filter((row) => row !== undefined);
  const changeable = new Set(user ? await user.mayChange(known) : known);
  // A source's video is reviewed as its entry, and nobody could move it to another stage.
  const draftIds = idsOf(existing.flatMap(({ draft }) => draft ?? []));
  const stageAwaited = batch.every(({ source }) => source)
    ? undefined
    : await workflowOf(app.strapi, draftIds);
  const decisions = batch.map((candidate, at) => {
    const row = current[at];
    if (row && !changeable.has(row)) {
      return leftAlone(candidate, 'Left alone: your role may not change this video.');
    }
    // The file can hold a video under both its first address and its corrected one.
    if (row && current.indexOf(row) < at) {
      return leftAlone(candidate, 'Skipped: an earlier entry is the same video.');
    }
    const decision = decide(candidate, existing[at], options.publish, bases);
    const stage = decision.publish && stageAwaited?.(existing[at].draft?.id);
    if (!stage) return decision;
    const asDraft = decide(candidate, existing[at], false, bases);
    const { problems } = leftAlone(
      candidate,
      `Not published: its workflow requires the stage “${stage}”.`
    );
    return { ...asDraft, problems: [...asDraft.problems, ...problems] };
  });
  if (!options.dryRun) {
    await save(app, batch, existing, decisions, {
      userId: user?.id,
      hasWorkflow: Boolean(stageAwaited),
    });
  }
  return decisions;
}
