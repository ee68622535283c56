import { lockWrites } from '../../catalogue/publishing';
import type { App } from '../../settings';
import { PLUGIN_ID, VIDEO_UID } from '../../shared';
import { describeError } from '../../util/background';
import { findPublished, reconcile } from './reconcile';

/** Stops the boot on a source that could never work, rather than fail an editor's save. */
export async function checkSources({ strapi, settings: { sources } }: App): Promise<void> {
  for (const [at, source] of sources.entries()) {
    const refuse = (why: string): never => {
      throw new Error(`Error regarding ${PLUGIN_ID} config: sources[${at}].${why}`);
    };
    const { uid } = source;
    if (!Object.hasOwn(strapi.contentTypes, uid) || uid === VIDEO_UID) {
      refuse(`uid: ${uid} is not another content type`);
    }
    if (sources.findIndex((other) => other.uid === uid) < at) {
      refuse(`uid: ${uid} is a source twice`);
    }
    await findPublished(strapi, source, ['']).catch((error) =>
      refuse(`populate: ${describeError(error)}`)
    );
  }
}

/**
 * Added at register, outside i18n's middleware: even a draft save can change other locales'
 * published rows there, so every write is followed, and all locales are read afterwards.
 */
export function followSources(app: App): void {
  const uids = app.settings.sources.map(({ uid }) => uid);
  lockWrites(app.strapi, uids, (uid, documentId) => reconcile(app, uid, [documentId]));
}
