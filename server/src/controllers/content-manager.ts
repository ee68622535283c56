import type { Context } from 'koa';

import { whileLocked } from '../db/locks';
import type { App } from '../settings';
import { isRecord, VIDEO_UID } from '../shared';
import { wrapManagerActions } from '../strapi/plugins';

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
export function lockBeforeContentManager({ strapi, settings }: App): void {
  const uids = new Set([VIDEO_UID, ...settings.sources.map(({ uid }) => uid)]);
  wrapManagerActions(strapi, [...SINGLE, ...BULK], (ctx, act) =>
    uids.has(ctx.params.model)
      ? whileLocked(strapi, ctx.params.model, documentIdsIn(ctx), act)
      : act()
  );
}
