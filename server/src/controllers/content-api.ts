import type { Core } from '@strapi/strapi';
import { errors, traverseEntity } from '@strapi/utils';
import { VIDEO_UID, type Field } from '../shared';

const HIDDEN: Field = 'downloadLoc';

/** A site that has opened Video to its visitors over REST or GraphQL must not give them its partners' files. */
export function keepDownloadsToTokens(strapi: Core.Strapi): void {
  const isVisitor = (): boolean =>
    strapi.requestContext.get()?.state.auth?.strategy?.name === 'users-permissions';

  strapi.sanitizers.add(
    'content-api.output',
    ((schema: never) => (entry: never) =>
      isVisitor()
        ? traverseEntity(
            ({ key, schema: { uid } }, { remove }) => {
              if (key === HIDDEN && uid === VIDEO_UID) remove(key);
            },
            { schema, getModel: strapi.getModel.bind(strapi) as never },
            entry
          )
        : entry) as never
  );

  // A filter would give it away letter by letter.
  strapi.documents.use(({ params }, next) => {
    const { filters, sort, populate } = params as Record<string, unknown>;
    if (isVisitor() && JSON.stringify([filters, sort, populate]).includes(HIDDEN)) {
      throw new errors.ValidationError(`Invalid key ${HIDDEN}`);
    }
    return next();
  });
}
