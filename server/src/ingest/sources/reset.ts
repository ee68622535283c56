import { updateRows } from '../../catalogue/bulk';
import { memoryWithout } from '../../catalogue/overrides';
import { guidOf, lockVideos } from '../../catalogue/table';
import { atomically } from '../../db/transactions';
import { sourceOf, type App } from '../../settings';
import type { Field, VideoRef } from '../../shared';
import { fromSourceEntry } from './entry-ref';
import { refreshNow } from './refresh';

/** Gives a field back to the source, in the draft and in the published version. */
export async function resetOverride(app: App, video: VideoRef, field: Field): Promise<void> {
  const { strapi } = app;
  const entry = await atomically(strapi, async () => {
    const rows = (await lockVideos(strapi, [video.documentId])).filter(
      (row) => guidOf(row) === guidOf(video) && row.sourceEntry
    );
    for (const row of rows) {
      const { overridden = [], lastLive = {} } = row.sourceMemory ?? {};
      if (!overridden.includes(field) && !(field in lastLive)) continue;
      // A date that a source does not give is kept from the stored version, so the editor's must go.
      await updateRows(strapi, [row], {
        sourceMemory: memoryWithout(row, field),
        updatedAt: row.updatedAt,
        ...(field === 'publicationDate' && { publicationDate: null }),
      });
    }
    return rows[0] && fromSourceEntry(String(rows[0].sourceEntry));
  });
  if (entry && sourceOf(app.settings, entry.uid)) {
    await refreshNow(app, entry.uid, [entry.documentId]);
  }
}
