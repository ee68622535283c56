import { isDeepStrictEqual } from 'node:util';

import { requiredFieldsOf } from '../catalogue/app-fields';
import { saveAsDocuments, saveVideos, type Save } from '../catalogue/bulk';
import type { Row } from '../catalogue/columns';
import { setColumns, type Versions } from '../catalogue/table';
import { idsOf } from '../db/transactions';
import type { App } from '../settings';
import { messageOf } from '../shared';
import { workflowOf } from '../strapi/plugins';
import { decide, type Terms } from './decide';
import { isEmpty, leftAlone, noteOn, refusalOf, type Decision } from './decision';
import { followFates } from './media/fates';
import type { Placed } from './types';

export interface ApplyOptions extends Omit<Terms, 'bases'> {
  dryRun?: boolean;
  /** For an import from the admin panel: who runs it, and the videos on which they have a right. */
  user?: { id: number; keep(right: 'update' | 'publish', rows: Row[]): Promise<Row[]> };
}

/** A candidate, with the rows that its video has now. */
export interface Target<Video = Placed> {
  candidate: Video;
  versions: Versions;
}

export const currentOf = ({ draft, live }: Versions): Row | undefined => draft ?? live;

/** As it is stored, without its undefined keys. */
const asStored = (memory: object): object => JSON.parse(JSON.stringify(memory));

export async function saveDecisions(
  { strapi }: App,
  targets: Target<Pick<Placed, 'documentId' | 'locale' | 'source'>>[],
  decisions: Decision[],
  { userId, hasWorkflow }: { userId?: number; hasWorkflow: boolean }
): Promise<void> {
  const now = new Date();
  const saves: Save[] = [];
  for (const [
    at,
    { values, liveValues, memory, publish = false, unpublish, isEditors },
  ] of decisions.entries()) {
    const { candidate, versions } = targets[at];
    const { documentId, locale, source } = candidate;
    const { draft, live } = versions;
    const imported =
      memory && values && !isEditors ? { ...memory, updatedAt: now.getTime() } : memory;
    if (values) {
      const identity =
        draft || live ? {} : { documentId, locale, sourceEntry: source?.entry, createdBy: userId };
      const marks = { ...(imported && { imported }), ...(unpublish && { wasUnpublished: null }) };
      saves.push({
        versions,
        liveValues,
        publish,
        unpublish,
        values: { ...values, ...identity, ...marks, updatedBy: userId },
      });
    }
    if (publish || unpublish || !imported) continue;
    // The live row keeps the memory too: discarding a draft must then read as an editor's change.
    const unwritten = [live ?? [], (!values && draft) || []].flat();
    const stored = asStored(imported);
    const outdated = unwritten.filter((row) => !isDeepStrictEqual(row.imported, stored));
    await setColumns(strapi, outdated, { imported: JSON.stringify(imported) });
  }
  await (hasWorkflow ? saveAsDocuments : saveVideos)(strapi, saves, now);
}

/** What the app itself has against publishing each video, if anything. */
async function obstaclesTo(
  { strapi }: App,
  targets: Target[]
): Promise<{ hasWorkflow: boolean; of(versions: Versions): string | undefined }> {
  // A source's video is reviewed as its entry, and made before anyone could fill in a field of it.
  if (targets.every(({ candidate }) => candidate.source)) {
    return { hasWorkflow: false, of: () => undefined };
  }
  const draftIds = idsOf(targets.flatMap(({ versions }) => versions.draft ?? []));
  const stageAwaited = await workflowOf(strapi, draftIds);
  const lacking = await requiredFieldsOf(strapi, draftIds);
  return {
    hasWorkflow: Boolean(stageAwaited),
    of({ draft, live }) {
      const stage = stageAwaited?.(draft?.id);
      if (stage) return `its workflow requires the stage “${stage}”.`;
      // A live row is changed in place, so a correction still reaches one that predates the field.
      const [field] = live && !stageAwaited ? [] : (lacking?.(draft?.id) ?? []);
      return field && `your app requires the field “${field}”. Fill it in, and publish the video.`;
    },
  };
}

/** A list or an entry may still name a file that has been deleted or replaced in the media library. */
async function withAssetsFollowed(app: App, targets: Target[]): Promise<Target[]> {
  const followed = await followFates(
    app,
    targets.map(({ candidate }) => candidate.values)
  );
  return targets.map((target, at) => {
    const { changes, causes } = followed[at];
    if (isEmpty(changes)) return target;
    const { candidate } = target;
    const notes = causes.map((cause) => noteOn(candidate, messageOf(cause), cause.field));
    const values = { ...candidate.values, ...changes };
    const told = {
      causes: [...(candidate.causes ?? []), ...causes],
      problems: [...candidate.problems, ...notes],
    };
    return Object.assign(target, { candidate: { ...candidate, values, ...told } });
  });
}

/** The one way in. The caller holds a transaction, and the locks of these videos. */
export async function applyBatch(
  app: App,
  given: Target[],
  options: ApplyOptions
): Promise<Decision[]> {
  const targets = await withAssetsFollowed(app, given);
  const { user, list, publish } = options;
  const terms = { list, publish, bases: app.settings.bases };
  const known = targets.flatMap(({ versions }) => currentOf(versions) ?? []);
  const changeable = new Set(user ? await user.keep('update', known) : known);
  const publishable = new Set(user ? await user.keep('publish', known) : known);
  const obstacles = await obstaclesTo(app, targets);

  const decisions = targets.map(({ candidate, versions }): Decision => {
    const row = currentOf(versions);
    const decision = decide(candidate, versions, terms);
    const needsPublisher = publish || decision.unpublish;
    if (row && (!changeable.has(row) || (needsPublisher && !publishable.has(row)))) {
      return leftAlone(refusalOf(candidate, 'Left alone: your role may not change this video.'));
    }
    const obstacle = decision.publish && obstacles.of(versions);
    if (!obstacle) return decision;
    const asDraft = decide(candidate, versions, { ...terms, publish: false });
    const problems = [...asDraft.problems, refusalOf(candidate, `Not published: ${obstacle}`)];
    return { ...asDraft, problems, isWaiting: true };
  });
  if (!options.dryRun) {
    await saveDecisions(app, targets, decisions, { ...obstacles, userId: user?.id });
  }
  return decisions;
}
