import type { Context } from 'koa';

import { checkAll, checkOne } from '../checks';
import { pageOfFindings } from '../jobs/findings';
import type { Runtime } from '../runtime';
import type { Job, ListedVideo } from '../shared';
import { accessTo } from './access';
import { readOffset, readValues } from './input';
import { publicBase } from './public';
import { describeReadable, type Controller } from './videos';

export const check: Controller<'POST /check'> = async (app, ctx) => {
  const { values, documentId, locale } = readValues(ctx);
  const [readable] = documentId
    ? await accessTo(app.strapi, ctx).keep('read', [{ documentId, locale }])
    : [];
  return checkOne(app, publicBase(app, ctx), values, readable);
};

export function startCheck(app: Runtime, ctx: Context): Promise<Job> {
  const base = publicBase(app, ctx);
  return app.jobs.start('check', (progress) => checkAll(app, progress, { base }));
}

const needsMending = ({ findings, listing }: ListedVideo): boolean =>
  findings.length > 0 && (listing.state === 'listed' || listing.state === 'scheduled');

export const checkFindings: Controller<'GET /findings/check'> = (app, ctx) =>
  pageOfFindings(app.strapi, 'check', readOffset(ctx).offset, async (found) =>
    (await describeReadable(app, ctx, found)).filter(needsMending)
  );
