import type { Core } from '@strapi/strapi';
import { contentTypes } from '@strapi/utils';
import type { Context } from 'koa';

import { documentIdsWhere, guidOf } from '../catalogue/table';
import { isRecord, VIDEO_UID, type VideoRef } from '../shared';
import { hashToText } from '../util/hash';

/*
 * The edit view sends every field at each save, so an old form would undo what others have saved.
 * A form therefore carries a hash of each value that it was opened with. A field that still has
 * that hash was not touched, and is taken out of the request.
 */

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
export function noteOpenedValues(strapi: Core.Strapi, { body }: Context): void {
  const video = isRecord(body) && body.data;
  if (!isRecord(video) || !video.documentId) return;
  // A relation is sent as what to connect and disconnect, which undoes nothing.
  const names = Object.entries(strapi.contentType(VIDEO_UID).attributes)
    .filter(
      ([name, attribute]) =>
        name in video &&
        attribute.type !== 'relation' &&
        contentTypes.isVisibleAttribute(strapi.contentType(VIDEO_UID), name)
    )
    .map(([name]) => name);
  const hashes = Object.fromEntries(names.map((name) => [name, hashOf(video[name])]));
  video.openedWith = { guid: guidOf(video as unknown as VideoRef), hashes } satisfies OpenedWith;
}

/** Call it with a save or a publish, once the video is locked. */
export async function dropUntouchedValues(strapi: Core.Strapi, ctx: Context): Promise<void> {
  const { body } = ctx.request;
  if (!isRecord(body) || !isRecord(body.openedWith)) return;
  const { guid, hashes } = body.openedWith as Partial<OpenedWith>;
  const ref = {
    documentId: String(ctx.params.id),
    locale: String(body.locale ?? ctx.query.locale),
  };
  // A form may be filled in from another locale, and a draft that is gone needs every value.
  if (
    guid !== guidOf(ref) ||
    !(await documentIdsWhere(strapi, { ...ref, publishedAt: null })).length
  ) {
    return;
  }
  const touched = Object.entries(body).filter(
    ([name, value]) => !hashes?.[name] || hashes[name] !== hashOf(value)
  );
  ctx.request.body = Object.fromEntries(touched);
}
