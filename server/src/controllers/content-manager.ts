import type { Context } from 'koa';

import { whileLocked } from '../db/locks';
import type { App } from '../settings';
import { isRecord, VIDEO_UID } from '../shared';
import { carryInForm, wrapManagerActions } from '../strapi/plugins';
import { noteOpenedValues, OPENED_WITH, refreshUntouchedValues } from './open-forms';

const SINGLE = ['update', 'delete', 'publish', 'unpublish', 'discard'];
const BULK = ['bulkPublish', 'bulkUnpublish', 'bulkDelete'];

function documentIdsIn({ params, request: { body } }: Context): string[] {
  const given: unknown = params.id ?? (isRecord(body) ? body.documentIds : []);
  return [given].flat().filter((id) => typeof id === 'string');
}

/**
 * The Content Manager reads before it writes, and its bulk actions write in any order. With the
 * locks taken first, what it has read still holds, and two bulk actions cannot deadlock.
 */
export function extendContentManager({ strapi, settings }: App): void {
  const uids = new Set([VIDEO_UID, ...settings.sources.map(({ uid }) => uid)]);
  carryInForm(strapi, OPENED_WITH);
  wrapManagerActions(strapi, 'collection-types', ['findOne'], async (ctx, act) => {
    const result = await act();
    if (ctx.params.model === VIDEO_UID) await noteOpenedValues(strapi, ctx);
    return result;
  });
  wrapManagerActions(strapi, 'collection-types', [...SINGLE, ...BULK], (ctx, act) => {
    const { model } = ctx.params;
    if (!uids.has(model)) return act();
    return whileLocked(strapi, model, documentIdsIn(ctx), async () => {
      if (model === VIDEO_UID) await refreshUntouchedValues(strapi, ctx);
      return act();
    });
  });
}
