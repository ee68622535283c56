import type { Core, Struct } from '@strapi/strapi';

import { deleteRows, latestVideos } from '../db/dialect';
import { idsOf } from '../db/transactions';
import { ANY_BASES, differs, toTime, VIDEO_UID } from '../shared';
import { groupBy, inBatches, yieldToRequests } from '../util/batches';
import type { Row } from './columns';
import { setColumns, type Versions } from './table';

/*
 * Writes videos as the Document Service would store them, but in batches. Callers have
 * applied the rules and hold a transaction. Database lifecycles fire; document middlewares do not.
 */

/** An editor waits for one batch at most. */
export const SAVE_BATCH = 100;

export type Values = Partial<Row> & { createdBy?: number; updatedBy?: number };

export interface Save {
  /** Empty for a new video, whose `values` then hold its documentId and locale. */
  versions: Versions;
  values: Values;
  /** What the published version gets in their place, where the two differ. */
  liveValues?: Values;
  publish: boolean;
  unpublish?: boolean;
}

/** Dates alone cannot tell: i18n writes to a live row when another locale is published. */
export const isModified = ({ draft, live }: Versions): boolean =>
  Boolean(
    draft &&
    live &&
    (toTime(draft.updatedAt) > toTime(live.updatedAt) || differs(draft, live, ANY_BASES))
  );

/** In place, so relations and fields that the user added stay as they are. */
export async function updateRows(strapi: Core.Strapi, rows: Row[], data: Values): Promise<void> {
  await strapi.db.query(VIDEO_UID).updateMany({ where: { id: idsOf(rows) }, data });
}

const OWN_RELATIONS = ['createdBy', 'updatedBy', 'localizations'];

/** Whether the user has linked videos to anything. Only Strapi's own publish carries links over. */
function hasLinks(strapi: Core.Strapi): boolean {
  const schemas: Struct.Schema[] = Object.values({ ...strapi.contentTypes, ...strapi.components });
  return schemas.some(({ uid, attributes }) =>
    Object.entries(attributes).some(([name, attribute]) =>
      uid === VIDEO_UID
        ? /^(?:relation|media|component|dynamiczone)$/.test(attribute.type) &&
          !OWN_RELATIONS.includes(name)
        : 'target' in attribute && attribute.target === VIDEO_UID
    )
  );
}

async function rowsWithAuthors(strapi: Core.Strapi, rows: Row[]): Promise<Values[]> {
  const id = { select: ['id'] };
  const query = { where: { id: idsOf(rows) }, populate: { createdBy: id, updatedBy: id } };
  return rows.length ? strapi.db.query(VIDEO_UID).findMany(query) : [];
}

const leavingIn = (saves: Save[]): Row[] =>
  saves.flatMap(({ versions, unpublish }) => (unpublish && versions.live) || []);

/** Strapi's own unpublish marks a video as one that a person took down, so the mark is removed. */
async function unpublishAsDocuments(strapi: Core.Strapi, rows: Row[]): Promise<void> {
  for (const { documentId, locale } of rows) {
    await strapi.documents(VIDEO_UID).unpublish({ documentId, locale: locale ?? undefined });
    const drafts = await latestVideos<Row>(strapi, { documentId, locale }, ['id']);
    await setColumns(strapi, drafts, { wasUnpublished: null });
  }
}

/** `now` becomes the `updatedAt` of all that is written. */
export async function saveVideos(strapi: Core.Strapi, saves: Save[], now: Date): Promise<void> {
  const inserts: Values[] = [];
  const unpublished: Row[] = [];
  for await (const batch of inBatches(saves, 10)) {
    for (const { versions, values, liveValues, publish } of batch) {
      const { draft, live } = versions;
      const data = { ...values, updatedAt: now };
      if (draft) await updateRows(strapi, [draft], data);
      else inserts.push({ createdAt: now, ...live, ...data, id: undefined, publishedAt: null });
      if (!publish) continue;
      if (live) await updateRows(strapi, [live], { ...data, ...liveValues, publishedAt: now });
      else if (draft) unpublished.push(draft);
      else inserts.push({ createdAt: now, ...data, publishedAt: now });
    }
  }

  // Strapi's publish would refuse a source's video that breaks a rule, and take its pending overrides along.
  const linked =
    unpublished.length && hasLinks(strapi) ? unpublished.filter((row) => !row.sourceEntry) : [];
  const plain = unpublished.filter((row) => !linked.includes(row));
  for (const { documentId, locale } of linked) {
    await strapi.documents(VIDEO_UID).publish({ documentId, locale: locale ?? undefined });
  }
  const liveValues = new Map(saves.map((save) => [save.versions.draft?.id, save.liveValues]));
  for (const copy of await rowsWithAuthors(strapi, plain)) {
    inserts.push({ ...copy, ...liveValues.get(copy.id), id: undefined, publishedAt: now });
  }
  // Drafts apart, since they fill fewer columns and a statement costs by its cells.
  for (const rows of groupBy(inserts, ({ publishedAt }) => !publishedAt).values()) {
    for await (const data of inBatches(rows, SAVE_BATCH)) {
      await strapi.db.query(VIDEO_UID).createMany({ data });
      // Otherwise both inserts and the commit would hold up the process in one stretch.
      await yieldToRequests();
    }
  }

  const leaving = leavingIn(saves);
  if (leaving.length && hasLinks(strapi)) await unpublishAsDocuments(strapi, leaving);
  else await deleteRows(strapi, VIDEO_UID, idsOf(leaving));
}

/** The same through the Document Service, and so through the app's middlewares. Far slower. */
export async function saveAsDocuments(
  strapi: Core.Strapi,
  saves: Save[],
  now: Date
): Promise<void> {
  const videos = strapi.documents(VIDEO_UID);
  for (const { versions, values, publish } of saves) {
    const current = versions.draft ?? versions.live;
    const { documentId = '', locale } = current ?? values;
    const params = { documentId, locale: locale ?? undefined };
    const data = values as object;
    const draft = (await (current
      ? videos.update({ ...params, data })
      : videos.create({ ...params, data }))) as unknown as Row;
    // Strapi chooses the date of the save, which the memory must then hold in place of `now`.
    const isDated = values.imported?.updatedAt === now.getTime();
    const imported = isDated
      ? { ...values.imported, updatedAt: toTime(draft.updatedAt) }
      : values.imported;
    if (imported) await setColumns(strapi, [draft], { imported: JSON.stringify(imported) });
    // A workflow checks this action only, and not an update that publishes.
    if (publish) await videos.publish(params);
  }
  await unpublishAsDocuments(strapi, leavingIn(saves));
}
