import type { Context, Next } from 'koa';

import { holding } from '../catalogue/locks';
import type { App } from '../settings';
import { VIDEO_UID } from '../shared/ids';
import { isRecord } from '../shared/video/values';

type Controller = Record<string, (ctx: Context, next: Next) => Promise<unknown>>;

const WRITES = [
  'update',
  'delete',
  'publish',
  'unpublish',
  'discard',
  'bulkPublish',
  'bulkUnpublish',
  'bulkDelete',
];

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
  strapi
    .get('controllers')
    .extend('plugin::content-manager.collection-types', (original: Controller) => {
      const controller = { ...original };
      for (const action of WRITES) {
        controller[action] = (ctx, next) => {
          const act = (): Promise<unknown> => original[action].call(controller, ctx, next);
          const { model } = ctx.params;
          return uids.has(model) ? holding(strapi, model, documentIdsIn(ctx), act) : act();
        };
      }
      return controller;
    });
}
