import { latestVideos } from '../db/dialect';
import { whileLocked } from '../db/locks';
import type { App } from '../settings';
import { checkVideo, readField, VIDEO_UID, Violation } from '../shared';
import type { RestrictionRequest, RestrictionResult } from '../shared';
import { isModified, updateRows } from './bulk';
import { refusal } from './refusal';
import { versionsOf } from './table';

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
  const data: object = { [field]: value, updatedBy };

  const documentIds = videos.map(({ documentId }) => documentId);
  return whileLocked(strapi, VIDEO_UID, documentIds, async () => {
    const counts = { drafts: 0, live: 0 };
    for (const { documentId, locale } of videos) {
      const versions = versionsOf(await latestVideos(strapi, { documentId, locale }));
      const { draft, live } = versions;
      if (!draft || draft.sourceEntry) continue;
      const changesLive = applyToLive && live !== undefined;
      // With nothing else pending, an ordinary publish does it, webhooks and all.
      const republishes =
        changesLive && !isModified(versions) && checkVideo(draft, settings.bases).valid;
      await strapi.documents(VIDEO_UID).update({
        documentId,
        locale: locale ?? undefined,
        data,
        status: republishes ? 'published' : 'draft',
      });
      if (changesLive && !republishes) {
        await updateRows(strapi, [live], { ...data, publishedAt: new Date() });
      }
      counts.drafts++;
      if (changesLive) counts.live++;
    }
    return counts;
  });
}
