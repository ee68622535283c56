import type { Core } from '@strapi/strapi';

import { contentTypes } from '@strapi/utils';
import { columnOf, INDEXES } from '../catalogue/columns';
import { PLUGIN_ID, VIDEO_UID } from '../shared';
import { pluginOptions, videoSchema } from './schema';

/** The names that were ours in format 1, and so cannot be an app's own. Never add to these. */
const ALWAYS_OURS =
  `loc title description thumbnailLoc contentLoc playerLoc duration publicationDate
  expirationDate rating viewCount familyFriendly restriction platform requiresSubscription uploader
  uploaderInfo live tags category prices mimeType fileSize width height thumbnailWidth
  thumbnailHeight keyHash pageHash listedFrom listedUntil feedOrder sitemapBytes facets leftOut stamp
  imported wasUnpublished sourceEntry`.split(/\s+/);

/** Stops the boot before Strapi touches a table, so the app's field keeps its values and links. */
function refuseNamesakes(
  attributes: Record<string, { pluginOptions?: object }>,
  ours: string[]
): void {
  const newer = ours.filter((name) => !ALWAYS_OURS.includes(name)).map(columnOf);
  for (const [name, { pluginOptions: options = {} }] of Object.entries(attributes)) {
    if (PLUGIN_ID in options || !newer.includes(columnOf(name))) continue;
    throw new Error(
      `Your app has added a field "${name}" to Video, and this version of ${PLUGIN_ID} needs that name. ` +
        'Nothing has been changed. Go back to the version that you had, add a field of another name, ' +
        `copy the values or links into it, delete "${name}", and then upgrade again.`
    );
  }
}

/**
 * Adding a field in the Content-Type Builder copies the whole schema into the app, where it would
 * hide what later versions add or change. Ours always come from here; the user's stay.
 */
export function restoreOwnSchema(strapi: Core.Strapi): void {
  const type = strapi.contentType(VIDEO_UID);
  const own = videoSchema();
  refuseNamesakes(type.attributes, Object.keys(own.attributes));
  const usersIndexes = (type.indexes as { name: string }[] | undefined)?.filter(
    ({ name }) => !INDEXES.some((index) => index.name === name)
  );
  Object.assign(type.attributes, own.attributes);
  // On a new database the form starts from this layout, and would lack the app's fields for good.
  const { layouts } = Reflect.get(type, 'config') as {
    layouts: { edit: { name: string; size: number }[][] };
  };
  const placed = layouts.edit.flat().map(({ name }) => name);
  const unplaced = contentTypes.getVisibleAttributes(type).filter((name) => !placed.includes(name));
  layouts.edit.push(...unplaced.map((name) => [{ name, size: 12 }]));
  Object.assign(type, {
    indexes: [...own.indexes, ...(usersIndexes ?? [])],
    options: { ...type.options, ...own.options },
    pluginOptions: { ...type.pluginOptions, ...pluginOptions },
  });
}
