import type { Core } from '@strapi/strapi';

import { configOf, type AnySource } from '../../settings';
import { PLUGIN_ID, VIDEO_UID } from '../../shared';
import { describeError } from '../../util/background';
import { findPublished } from './mapping';

export const canBeSource = (strapi: Core.Strapi, uid: string): boolean =>
  Object.hasOwn(strapi.contentTypes, uid) && uid !== VIDEO_UID;

/** Why a source cannot work with its type, starting with the key at fault. */
export async function misfitOf(
  strapi: Core.Strapi,
  source: AnySource
): Promise<string | undefined> {
  if (!canBeSource(strapi, source.uid)) return `uid: ${source.uid} is not another content type`;
  try {
    await findPublished(strapi, source, ['']);
    return undefined;
  } catch (error) {
    return `${source.toVideos ? 'populate: ' : ''}${describeError(error)}`;
  }
}

/** Stops the boot on a source in config/plugins that could never work. */
export async function checkSources(strapi: Core.Strapi): Promise<void> {
  const sources: AnySource[] = configOf(strapi).sources ?? [];
  for (const [at, source] of sources.entries()) {
    const isRepeat = sources.findIndex(({ uid }) => uid === source.uid) < at;
    const misfit = isRepeat
      ? `uid: ${source.uid} is a source twice`
      : await misfitOf(strapi, source);
    if (misfit) throw new Error(`Error regarding ${PLUGIN_ID} config: sources[${at}].${misfit}`);
  }
}
