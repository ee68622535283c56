import { whileLocked } from '../db/locks';
import { afterCommit } from '../db/transactions';
import type { App } from '../settings';
import { readField, VIDEO_UID, Violation } from '../shared';
import type { RestrictionRequest, RestrictionResult } from '../shared';
import { announcePublish } from '../strapi/documents';
import { groupBy } from '../util/batches';
import { isModified, updateRows } from './bulk';
import { memoryWith } from './overrides';
import { refusal } from './refusal';
import { guidOf, lockVideos, versionsOf } from './table';

/** Sets one rule on many videos, all or none. An editor's other pending changes stay pending. */
export function applyRestriction(
  app: App,
  change: RestrictionRequest,
  updatedBy: number
): Promise<Omit<RestrictionResult, 'skipped'>> {
  const { strapi, settings } = app;
  const { field, videos, applyToLive } = change;
  const value = readField(field, change.value, settings.bases) ?? null;
  if (value instanceof Violation) throw refusal('saved', {}, [{ field, ...value }]);
  const data: object = { [field]: value };

  const documentIds = videos.map(({ documentId }) => documentId);
  return whileLocked(strapi, VIDEO_UID, documentIds, async () => {
    const byVideo = groupBy(await lockVideos(strapi, documentIds), guidOf);
    const counts = { drafts: 0, live: 0 };
    for (const guid of new Set(videos.map(guidOf))) {
      const { draft, live } = versionsOf(byVideo.get(guid));
      if (!draft) continue;
      const saved = await strapi.documents(VIDEO_UID).update({
        documentId: draft.documentId,
        locale: draft.locale ?? undefined,
        data: { ...data, updatedBy } as object,
      });
      counts.drafts++;
      if (!applyToLive || !live) continue;
      // Never a publish, which would take along whatever else is pending, links included.
      // The dates keep the Content Manager's "Published" or "Modified" as it was.
      const updatedAt = isModified({ draft, live }) ? undefined : saved?.updatedAt;
      const sourceMemory = live.sourceEntry ? memoryWith(live, [field]) : undefined;
      await updateRows(strapi, [live], { ...data, updatedAt, sourceMemory });
      await afterCommit(strapi, () =>
        app.background.start('Announcing a change', () => announcePublish(strapi, live.id))
      );
      counts.live++;
    }
    return counts;
  });
}
