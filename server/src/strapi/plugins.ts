import type { Core, Struct } from '@strapi/strapi';
import { contentTypes } from '@strapi/utils';
import type { Context, Next } from 'koa';

import { ACTIONS, PLUGIN_ID, VIDEO_UID, type Locale } from '../shared';

/* What the plugin takes from the Content Manager, i18n and the admin server. */

type Actions = Record<string, (ctx: Context, next: Next) => Promise<unknown>>;

/** Runs `around` in place of these actions of a controller of the Content Manager. */
export function wrapManagerActions(
  strapi: Core.Strapi,
  controller: 'collection-types' | 'single-types' | 'init',
  names: string[],
  around: (ctx: Context, act: () => Promise<unknown>, name: string) => Promise<unknown>
): void {
  strapi.get('controllers').extend(`plugin::content-manager.${controller}`, (original: Actions) => {
    const actions = { ...original };
    for (const name of names) {
      actions[name] = (ctx, next) =>
        around(ctx, () => original[name].call(actions, ctx, next), name);
    }
    return actions;
  });
}

/** Makes a video's form keep, and send back, keys that are no visible attributes. It drops any other. */
export function carryInForm(strapi: Core.Strapi, types: Record<string, string>): void {
  wrapManagerActions(strapi, 'init', ['getInitData'], async (ctx, act) => {
    await act();
    const { contentTypes } = (
      ctx.body as { data: { contentTypes: { uid: string; attributes: object }[] } }
    ).data;
    const video = contentTypes.find(({ uid }) => uid === VIDEO_UID);
    const carried = Object.fromEntries(
      Object.entries(types).map(([key, type]) => [key, { type, visible: false }])
    );
    if (video) video.attributes = { ...video.attributes, ...carried };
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

export const LOCALE_UID = 'plugin::i18n.locale';
export const FILE_UID = 'plugin::upload.file';

/** The attribute by which the Content Manager names the entries of a type. */
export async function mainFieldOf(strapi: Core.Strapi, uid: string): Promise<string | undefined> {
  const types = strapi.plugin('content-manager').service('content-types');
  return (await types.findConfiguration({ uid })).settings?.mainField;
}

/**
 * The Content Manager names a related entry by its first `string` attribute, and a title is a `text`.
 * Each relation is changed once, so that an admin's later choice stays.
 */
export async function nameRelatedVideosByTitle(strapi: Core.Strapi): Promise<void> {
  const store = { type: 'plugin', name: PLUGIN_ID, key: 'named-relations' };
  const named = ((await strapi.store.get(store)) ?? []) as string[];
  const video = strapi.getModel(VIDEO_UID);
  const ofApp = contentTypes
    .getVisibleAttributes(video)
    .find((name) => video.attributes[name].type === 'string');
  const schemas: Struct.Schema[] = Object.values({ ...strapi.contentTypes, ...strapi.components });
  for (const schema of schemas) {
    const relations = Object.entries(schema.attributes).filter(
      ([name, attribute]) =>
        name !== 'localizations' &&
        !named.includes(`${schema.uid} ${name}`) &&
        'target' in attribute &&
        attribute.target === VIDEO_UID
    );
    if (!relations.length) continue;
    const service = strapi
      .plugin('content-manager')
      .service(schema.modelType === 'component' ? 'components' : 'content-types');
    const { metadatas } = await service.findConfiguration(schema);
    const unnamed = relations
      .map(([name]) => metadatas[name]?.edit)
      .filter((edit) => edit && ['documentId', ofApp].includes(edit.mainField));
    for (const edit of unnamed) edit.mainField = 'title';
    if (unnamed.length) await service.updateConfiguration(schema, { metadatas });
    named.push(...relations.map(([name]) => `${schema.uid} ${name}`));
    await strapi.store.set({ ...store, value: named });
  }
}

interface Stage {
  id: number;
  name: string;
}

/** Undefined unless videos have a review workflow. The function gives the stage that a draft still awaits. */
export async function workflowOf(
  strapi: Core.Strapi,
  draftIds: number[]
): Promise<((draftId?: number) => string | undefined) | undefined> {
  const workflow: { stages: Stage[]; stageRequiredToPublish?: Stage } | undefined = await strapi
    .plugin('review-workflows')
    ?.service('workflows')
    ?.getAssignedWorkflow(VIDEO_UID, { populate: ['stages', 'stageRequiredToPublish'] });
  if (!workflow) return undefined;
  const drafts: { id: number; strapi_stage?: Stage }[] = await strapi.db
    .query(VIDEO_UID)
    .findMany({ select: ['id'], where: { id: draftIds }, populate: ['strapi_stage'] });
  const required = workflow.stageRequiredToPublish;
  return (draftId) => {
    const stage = draftId
      ? drafts.find(({ id }) => id === draftId)?.strapi_stage
      : workflow.stages[0];
    return required && stage?.id !== required.id ? required.name : undefined;
  };
}
