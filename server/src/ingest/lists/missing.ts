import { guidOf, lockVideos, versionsOf } from '../../catalogue/table';
import { idsOf } from '../../db/transactions';
import type { ReportLine, VideoRef } from '../../shared';
import { workflowOf } from '../../strapi/plugins';
import { groupBy } from '../../util/batches';
import { currentOf, saveDecisions } from '../apply';
import { leftAlone, takeDown } from '../decision';
import { unreadableFile } from '../files/found';
import { memoryOf } from '../memory';
import type { Run } from './batch';
import { setState, videosOfList } from './ledger';

const ALWAYS_ALLOWED = 10;

export type Missing = VideoRef & { id: number };

/** What earlier runs of the list brought, and no row of this one is. */
export async function findMissing(
  { app, list, matches }: Run,
  demandsFew: boolean
): Promise<Missing[]> {
  const missing: Missing[] = [];
  let total = 0;
  for await (const entries of videosOfList(app.strapi, list)) {
    total += entries.length;
    for (const { id, documentId, locale } of entries) {
      if (!matches.has({ documentId, locale })) missing.push({ id, documentId, locale });
    }
  }
  if (demandsFew && missing.length > Math.max(total / 2, ALWAYS_ALLOWED)) {
    throw unreadableFile(
      `${missing.length} of this list's ${total} videos are missing, which is over half. It may be cut short. If they are meant to go, delete them by hand, or drop them from the list in smaller steps.`
    );
  }
  return missing;
}

/** Takes them down if the run does that. The caller holds the transaction in which imports take turns. */
export async function settleMissing(run: Run, missing: Missing[]): Promise<ReportLine[]> {
  const { app, user, takesDown } = run;
  const rows = groupBy(
    await lockVideos(
      app.strapi,
      missing.map(({ documentId }) => documentId)
    ),
    guidOf
  );
  const targets = missing
    .map((candidate) => ({ candidate, versions: versionsOf(rows.get(guidOf(candidate))) }))
    .filter(({ versions }) => currentOf(versions));
  const known = targets.flatMap(({ versions }) => currentOf(versions) ?? []);
  const readable = new Set(user ? await user.keep('update', known) : known);
  const allowed = new Set(
    !takesDown ? [] : user ? await user.keep('publish', [...readable]) : known
  );

  const decisions = targets.map(({ versions }, at) =>
    versions.live && allowed.has(known[at])
      ? takeDown(versions, memoryOf(known[at], app.settings.bases), 'missing')
      : leftAlone()
  );
  if (takesDown && !run.dryRun) {
    const hasWorkflow = Boolean(await workflowOf(app.strapi, []));
    await saveDecisions(app, targets, decisions, { userId: user?.id, hasWorkflow });
    const gone = targets.filter((_, at) => allowed.has(known[at]));
    await setState(app.strapi, idsOf(gone.map(({ candidate }) => candidate)), 'gone');
  }
  return known.map((row, at) => ({
    kinds: decisions[at].unpublish ? ['down', 'missing'] : ['missing'],
    where: '',
    locale: row.locale ?? '',
    ...(readable.has(row)
      ? { title: row.title as string | null, documentId: row.documentId }
      : { title: null }),
    changes: [],
    problems: [],
  }));
}
