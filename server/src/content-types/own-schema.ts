import type { Core } from '@strapi/strapi';

import { INDEXES } from '../catalogue/columns';
import { VIDEO_UID } from '../shared';
import { pluginOptions, videoSchema } from './schema';

/**
 * Adding a field in the Content-Type Builder copies the whole schema into the app, where it would
 * hide what later versions add or change. Ours always come from here; the user's stay.
 */
export function restoreOwnSchema(strapi: Core.Strapi): void {
  const type = strapi.contentType(VIDEO_UID);
  const own = videoSchema();
  const usersIndexes = (type.indexes as { name: string }[] | undefined)?.filter(
    ({ name }) => !INDEXES.some((index) => index.name === name)
  );
  Object.assign(type.attributes, own.attributes);
  Object.assign(type, {
    indexes: [...own.indexes, ...(usersIndexes ?? [])],
    options: { ...type.options, ...own.options },
    pluginOptions: { ...type.pluginOptions, ...pluginOptions },
  });
}
