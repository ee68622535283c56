import { whileLocked } from '../db/locks';
import { afterCommit } from '../db/transactions';
import type { App } from '../settings';
import { changedRight, rightsForm, toTime, VIDEO_UID, Violation } from '../shared';
import type {
  RestrictionRequest,
  RestrictionResult,
  RightsChange,
  Unchecked,
  VideoRef,
} from '../shared';
import { announcePublish } from '../strapi/documents';
import { groupBy } from '../util/batches';
import { isModified, updateRows } from './bulk';
import type { Row } from './columns';
import { memoryWith } from './overrides';
import { refusal } from './refusal';
import { guidOf, lockVideos, versionsOf } from './table';

const MOST_NAMED = 5;

/** Throws for a change that is wrong whatever it is applied to. */
export function demandValidChange(change: RightsChange): void {
  const { field, operation } = change;
  const result = changedRight(operation === 'show' ? { ...change, operation: 'hide' } : change);
  // Showing a video on every platform is fine, though hiding it on every one is not.
  if (result instanceof Violation && !(operation === 'show' && result.code === 'noPlatform')) {
    throw refusal('saved', {}, [{ field, ...result }]);
  }
}

/** Undefined where this version is so already, and `unfit` where the change would make it break a rule. */
function dataFor(change: RightsChange, row: Row): Unchecked | 'unfit' | undefined {
  const value = changedRight(change, row[change.field]);
  if (value instanceof Violation) return 'unfit';
  if (rightsForm(change.field, value) === rightsForm(change.field, row[change.field])) {
    return undefined;
  }
  if (typeof value !== 'number') return { [change.field]: value };
  const endsFirst = row.publicationDate && value <= toTime(row.publicationDate);
  return endsFirst ? 'unfit' : { [change.field]: new Date(value).toISOString() };
}

/** Changes one right of these videos in one transaction, and adds to the `earlier` counts. Other pending changes stay pending. */
export function applyRestriction(
  app: App,
  change: RestrictionRequest & { videos: VideoRef[]; updatedBy: number },
  earlier: RestrictionResult
): Promise<RestrictionResult> {
  const { strapi } = app;
  const { field, videos, applyToLive, updatedBy } = change;
  const documentIds = videos.map(({ documentId }) => documentId);

  return whileLocked(strapi, VIDEO_UID, documentIds, async () => {
    const byVideo = groupBy(await lockVideos(strapi, documentIds), guidOf);
    const result = { ...earlier };
    for (const guid of new Set(videos.map(guidOf))) {
      const { draft, live } = versionsOf(byVideo.get(guid));
      if (!draft) continue;
      const [data, liveData] = [draft, applyToLive ? live : undefined].map(
        (row) => row && dataFor(change, row)
      );
      if (data === 'unfit' || liveData === 'unfit') {
        const { count = 0, titles = [] } = result.unfit ?? {};
        result.unfit = {
          count: count + 1,
          titles: [...titles, String(draft.title ?? guid)].slice(0, MOST_NAMED),
        };
      }
      const saved =
        typeof data === 'object' &&
        (await strapi.documents(VIDEO_UID).update({
          documentId: draft.documentId,
          locale: draft.locale ?? undefined,
          data: { ...data, updatedBy } as object,
        }));
      if (saved) result.drafts++;
      if (!live || typeof liveData !== 'object') continue;

      // Never a publish, which would take along whatever else is pending, links included.
      // The dates keep the Content Manager's "Published" or "Modified" as it was.
      const updatedAt = saved && !isModified({ draft, live }) ? saved.updatedAt : undefined;
      const sourceMemory = live.sourceEntry ? memoryWith(live, [field]) : undefined;
      await updateRows(strapi, [live], { ...liveData, updatedAt, sourceMemory });
      await afterCommit(strapi, () =>
        app.background.start('Announcing a change', () => announcePublish(strapi, live.id))
      );
      result.live++;
    }
    return result;
  });
}
