import type { Core } from '@strapi/strapi';
import { contentTypes, traverseEntity } from '@strapi/utils';
import type { Context } from 'koa';

import { guidOf } from '../catalogue/table';
import { FACTS, isRecord, VIDEO_UID, type Field, type VideoRef } from '../shared';
import { hashToText } from '../util/hash';

/*
 * The edit view sends every field at each save, so an old form would undo what others have saved.
 * A form therefore carries a hash of each value that it was opened with. A field that still has
 * that hash was not touched, and gets the value that is stored now.
 */

export const OPENED_WITH = '__openedWith';

interface OpenedWith {
  guid: string;
  hashes: Record<string, string>;
}

/** The form adds a key to each component, and may reorder its fields. */
const asStored = (_: string, value: unknown): unknown =>
  isRecord(value)
    ? Object.fromEntries(
        Object.entries(value)
          .filter(([key]) => key !== '__temp_key__')
          .sort(([a], [b]) => (a < b ? -1 : 1))
      )
    : value;

const hashOf = (value: unknown): string => hashToText(JSON.stringify(value ?? null, asStored), 12);

/** Call it with the answer that fills a form. */
export async function noteOpenedValues(strapi: Core.Strapi, { body }: Context): Promise<void> {
  const video = isRecord(body) && body.data;
  if (!isRecord(video) || !video.documentId) return;
  const schema = strapi.getModel(VIDEO_UID);
  // A form sends a relation, in a component too, as what to connect and disconnect.
  const asSent = (await traverseEntity(
    ({ key, attribute, schema: { modelType } }, { set }) => {
      if (attribute?.type === 'relation' && modelType === 'component') {
        set(key, { connect: [], disconnect: [] });
      }
    },
    { schema, getModel: strapi.getModel.bind(strapi) } as never,
    structuredClone(video) as never
  )) as unknown as Record<string, unknown>;
  const names = [...contentTypes.getVisibleAttributes(schema), 'filledFrom'].filter(
    (name) => name in video && schema.attributes[name].type !== 'relation'
  );
  const hashes = Object.fromEntries(names.map((name) => [name, hashOf(asSent[name])]));
  video[OPENED_WITH] = { guid: guidOf(video as unknown as VideoRef), hashes } satisfies OpenedWith;
}

/** Call it with a save or a publish, once the video is locked. */
export async function refreshUntouchedValues(strapi: Core.Strapi, ctx: Context): Promise<void> {
  if (!isRecord(ctx.request.body) || !isRecord(ctx.request.body[OPENED_WITH])) return;
  const { [OPENED_WITH]: openedWith, ...sent } = ctx.request.body;
  const { guid, hashes } = openedWith as Partial<OpenedWith>;
  const ref = {
    documentId: String(ctx.params.id),
    locale: String(sent.locale ?? ctx.query.locale),
  };
  // A form may have been filled in from another locale, and a draft that is gone needs every value.
  const draft =
    guid === guidOf(ref) &&
    (await strapi.db.query(VIDEO_UID).findOne({ where: { ...ref, publishedAt: null } }));
  const isUntouched = (name: string): boolean => hashes?.[name] === hashOf(sent[name]);
  // What someone else has said of their file is not true of this editor's.
  const isOfNewFile = (name: string, file = FACTS[name as Field]): boolean =>
    file !== undefined && file in sent && !isUntouched(file);
  // The draft was read without its components and media, so those are left out of the request.
  const values = Object.entries(sent).map(([name, value]) => [
    name,
    draft && isUntouched(name) && !isOfNewFile(name) ? draft[name] : value,
  ]);
  ctx.request.body = Object.fromEntries(values.filter(([, value]) => value !== undefined));
}
