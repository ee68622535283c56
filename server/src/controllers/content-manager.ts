import type { Context } from 'koa';

import { whileLocked } from '../db/locks';
import { awaitingRefreshes } from '../ingest/sources/hooks';
import { sourceOf, type App } from '../settings';
import { isRecord, SAVE_STOPPER, VIDEO_UID, type SourcedAction } from '../shared';
import { carryInForm, wrapManagerActions } from '../strapi/plugins';
import { inBulk } from './bulk-actions';
import { noteOpenedValues, OPENED_WITH, refreshUntouchedValues } from './open-forms';

const SINGLE = ['update', 'delete', 'publish', 'unpublish', 'discard'];
const OF_SINGLE_TYPES = ['createOrUpdate', 'delete', 'publish', 'unpublish', 'discard'];
const BULK: Record<string, SourcedAction | undefined> = {
  bulkPublish: 'publish',
  bulkUnpublish: 'unpublish',
  bulkDelete: 'delete',
};

function documentIdsIn({ params, request: { body } }: Context): string[] {
  const given: unknown = params.id ?? (isRecord(body) ? body.documentIds : []);
  return [given].flat().filter((id) => typeof id === 'string');
}

/**
 * The Content Manager reads before it writes, and its bulk actions write in any order. With the
 * locks taken first, what it has read still holds, and two bulk actions cannot deadlock.
 */
export function extendContentManager(app: App): void {
  const { strapi, settings } = app;
  carryInForm(strapi, { [OPENED_WITH]: 'json', filledFrom: 'json', [SAVE_STOPPER]: 'integer' });
  wrapManagerActions(strapi, 'collection-types', ['findOne'], async (ctx, act) => {
    const result = await act();
    if (ctx.params.model === VIDEO_UID) await noteOpenedValues(strapi, ctx);
    return result;
  });
  wrapManagerActions(
    strapi,
    'collection-types',
    [...SINGLE, ...Object.keys(BULK)],
    (ctx, act, name) => {
      const { model } = ctx.params;
      const [action, documentIds] = [BULK[name], documentIdsIn(ctx)];
      const locked = (work: () => Promise<unknown>): Promise<unknown> =>
        whileLocked(strapi, model, documentIds, work);
      if (model === VIDEO_UID && action) {
        return locked(() => inBulk(app, ctx, { action, documentIds }, act));
      }
      if (model === VIDEO_UID) return locked(() => refreshUntouchedValues(strapi, ctx).then(act));
      return sourceOf(settings, model) ? awaitingRefreshes(() => locked(act)) : act();
    }
  );
  wrapManagerActions(strapi, 'single-types', OF_SINGLE_TYPES, (_, act) => awaitingRefreshes(act));
}
