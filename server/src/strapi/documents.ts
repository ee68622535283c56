import type { Core } from '@strapi/strapi';
import { sanitize } from '@strapi/utils';

import { VIDEO_UID, type Unchecked } from '../shared';

/* What the Document Service does for itself, where the plugin must do or change the same. */

/** Tells webhooks of a live row that was changed in place, as Strapi does after a publish. */
export async function announcePublish(strapi: Core.Strapi, id: number): Promise<void> {
  const schema = strapi.getModel(VIDEO_UID);
  const row = await strapi.db.query(VIDEO_UID).findOne({ where: { id }, populate: true });
  if (!row) return;
  const context = { schema, getModel: strapi.getModel.bind(strapi) };
  const entry = await sanitize.sanitizers.defaultSanitizeOutput(context as never, row);
  await strapi.eventHub.emit('entry.publish', { model: schema.modelName, uid: VIDEO_UID, entry });
}

/** Releases asks Strapi's validator whether an entry is ready. `check` throws for a video that is not. */
export function extendValidator(
  { entityValidator }: Core.Strapi,
  check: (video: Unchecked) => void
): void {
  const validate = entityValidator.validateEntityCreation;
  entityValidator.validateEntityCreation = async (model, data, options, ...rest) => {
    if (model.uid === VIDEO_UID && !options?.isDraft) check(data as Unchecked);
    return validate(model, data, options, ...rest);
  };
}
