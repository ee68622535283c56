import { groupBy } from '../batches';
import { lockRows, saveVideos, type Save } from '../catalogue/bulk';
import type { Row } from '../catalogue/columns';
import { hashOfKey, keyOf } from '../catalogue/derive';
import { toDocumentId, versionsOf, type Versions } from '../catalogue/table';
import { exclusively } from '../jobs/state';
import type { App } from '../settings';
import { VIDEO_UID } from '../video/fields';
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
export const documentIdFor = (key: string, locale: string): string =>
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
    const now = new Date();
    const saves: Save[] = [];

    const decisions = batch.map((candidate, at) => {
      const row = current[at];
      if (row && !changeable.delete(row))
        return leftAlone(
          candidate,
          'Left alone: your role may not change this video, or the file has it twice.'
        );
      const decision = decide(candidate, existing[at], options.publish, settings.bases);
      const { values, hashes = {}, publish } = decision;
      const identity = row
        ? {}
        : { documentId: documentIdFor(keys[at], locale), locale, createdBy: user?.id };
      const imported = { updatedAt: now.getTime(), hashes };
      if (values)
        saves.push({
          versions: existing[at],
          publish,
          values: { ...values, ...identity, imported, updatedBy: user?.id },
        });
      return decision;
    });
    if (!options.dryRun) await saveVideos(strapi, saves, now);
    return decisions;
  });
}
