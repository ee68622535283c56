import type { App } from '../../settings';
import { VIDEO_UID } from '../../shared';
import { defaultLocale } from '../../strapi/plugins';
import { toSourceEntry } from './entry-ref';
import { isLocalised } from './schema';

/** Deleting a locale deletes its videos. Those of a type that has no locales move to the default one first. */
export function rescueFromDeletedLocales({ strapi, settings }: App): void {
  strapi.db.lifecycles.subscribe({
    models: [VIDEO_UID],
    async beforeDeleteMany({ params: { where } }) {
      if (typeof where?.locale !== 'string' || Object.keys(where).length > 1) return;
      const locale = await defaultLocale(strapi);
      for (const { uid } of locale === where.locale ? [] : settings.sources) {
        if (isLocalised(strapi, uid)) continue;
        const sourceEntry = { $startsWith: toSourceEntry({ uid, documentId: '' }) };
        await strapi.db
          .query(VIDEO_UID)
          .updateMany({ where: { ...where, sourceEntry }, data: { locale } });
      }
    },
  });
}
