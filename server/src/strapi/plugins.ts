import type { Core } from '@strapi/strapi';
import type { Context, Next } from 'koa';

import { ACTIONS, PLUGIN_ID, type Locale } from '../shared';

/* What the plugin takes from the Content Manager, i18n and the admin server. */

type Actions = Record<string, (ctx: Context, next: Next) => Promise<unknown>>;

/** Runs `around` in place of these actions of the Content Manager, for every collection type. */
export function wrapManagerActions(
  strapi: Core.Strapi,
  names: string[],
  around: (ctx: Context, act: () => Promise<unknown>) => Promise<unknown>
): void {
  strapi
    .get('controllers')
    .extend('plugin::content-manager.collection-types', (original: Actions) => {
      const actions = { ...original };
      for (const name of names) {
        actions[name] = (ctx, next) => around(ctx, () => original[name].call(actions, ctx, next));
      }
      return actions;
    });
}

export type Right = 'read' | 'create' | 'update' | 'publish';

export interface PermissionChecker {
  can: Record<Right, (entity?: object, field?: string) => boolean>;
  sanitizedQuery: Record<Right, (query: object) => Promise<{ filters?: object }>>;
}

export const permissionChecker = (
  strapi: Core.Strapi,
  ctx: Context,
  model: string
): PermissionChecker =>
  strapi
    .plugin('content-manager')
    .service('permission-checker')
    .create({ userAbility: ctx.state.userAbility, model });

export async function registerActions(strapi: Core.Strapi): Promise<void> {
  const about = { section: 'plugins', pluginName: PLUGIN_ID };
  const actions = Object.entries(ACTIONS).map(([uid, displayName]) => ({
    ...about,
    uid,
    displayName,
  }));
  await strapi.service('admin::permission').actionProvider.registerMany(actions);
}

export const defaultLocale = (strapi: Core.Strapi): Promise<string> =>
  strapi.plugin('i18n').service('locales').getDefaultLocale();

export async function allLocales(strapi: Core.Strapi): Promise<Locale[]> {
  const locales = strapi.plugin('i18n').service('locales');
  const found: Locale[] = await locales.setIsDefault(await locales.find());
  return found.map(({ code, name, isDefault }) => ({ code, name, isDefault }));
}
