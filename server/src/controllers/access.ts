import type { Core } from '@strapi/strapi';
import { errors } from '@strapi/utils';
import type { Context } from 'koa';

import { guidOf } from '../catalogue/table';
import { FIELD_NAMES, VIDEO_UID, type Field, type VideoRef } from '../shared';
import { allLocales, defaultLocale, permissionChecker } from '../strapi/plugins';
import type { PermissionChecker, Right } from '../strapi/plugins';

/** What the signed-in user's roles allow in the Content Manager. */
export interface Access {
  can: PermissionChecker['can'];
  /** Keeps the videos that the role's locales and conditions cover. */
  keep<Ref extends VideoRef>(right: Right, refs: Ref[], field?: string): Promise<Ref[]>;
  /** The `where` of the videos that the role may read. Undefined when it reads them all. */
  scope(): Promise<object | undefined>;
  /** Rights to fields differ from locale to locale. These may be read wherever the role reads, or in one locale. */
  readableFields(locale?: string | null): Promise<Field[]>;
}

export function accessTo(strapi: Core.Strapi, ctx: Context, model: string = VIDEO_UID): Access {
  const checker = permissionChecker(strapi, ctx, model);
  // An export or an import asks thousands of times.
  const queries: Partial<Record<Right, Promise<{ filters?: object }>>> = {};
  return {
    can: checker.can,
    async readableFields(locale) {
      const codes = locale ? [locale] : (await allLocales(strapi)).map(({ code }) => code);
      const samples = codes
        .flatMap((code) => [ctx.state.user, {}].map((createdBy) => ({ locale: code, createdBy })))
        .filter((sample) => checker.can.read(sample));
      return FIELD_NAMES.filter(
        (field) =>
          checker.can.read(undefined, field) &&
          samples.every((sample) => checker.can.read(sample, field))
      );
    },
    async scope() {
      const locales = await allLocales(strapi);
      const readsAll = locales.every(({ code }) =>
        checker.can.read({ locale: code, createdBy: {} })
      );
      return readsAll ? undefined : (await checker.sanitizedQuery.read({})).filters;
    },
    async keep(right, given, field) {
      // Rights to a field may differ from locale to locale.
      const refs = given.filter(
        ({ locale }) =>
          !field ||
          !locale ||
          checker.can[right]({ locale, createdBy: ctx.state.user }, field) ||
          !checker.can[right]({ locale, createdBy: ctx.state.user })
      );
      if (!refs.length || !checker.can[right]()) return [];
      const { filters = {} } = await (queries[right] ??= checker.sanitizedQuery[right]({}));
      const found: VideoRef[] = await strapi.db.query(model).findMany({
        select: ['documentId', 'locale'],
        where: {
          $and: [{ documentId: [...new Set(refs.map(({ documentId }) => documentId))] }, filters],
        },
      });
      const allowed = new Set(found.map(guidOf));
      // A row written without a locale, as `createMany` allows, counts as one of the default locale.
      const mayUnlocalised =
        refs.some(({ locale }) => !locale) &&
        checker.can[right]({ locale: await defaultLocale(strapi) });
      return refs.filter(
        // The entry of a type that is not localised has no locale, though its videos do.
        (ref) =>
          allowed.has(guidOf(ref)) || allowed.has(ref.documentId) || (!ref.locale && mayUnlocalised)
      );
    },
  };
}

export function demand(allowed: boolean, message?: string): void {
  // Strapi shows the message of a PolicyError only, and a bare "Forbidden" for any other.
  if (!allowed) throw message ? new errors.PolicyError(message) : new errors.ForbiddenError();
}
