import { checkAll } from '../checks';
import { syncSources } from '../ingest/sources/sync';
import { pageOfFindings } from '../jobs/findings';
import type { FindingsByKind, Job, JobKind, Page } from '../shared/api';
import { regenerate } from '../upkeep/regenerate';
import { groupBy } from '../util/batches';
import { accessTo } from './access';
import { startImport } from './import';
import { readOffset } from './input';
import { publicBase } from './public';
import type { Controller } from './videos';

export const start: Record<JobKind, Controller<Job>> = {
  import: startImport,
  regenerate: (runtime) =>
    runtime.jobs.start('regenerate', (progress) => regenerate(runtime, progress)),
  sync: (runtime) => runtime.jobs.start('sync', (progress) => syncSources(runtime, progress)),
  check(runtime, ctx) {
    const base = publicBase(runtime, ctx);
    return runtime.jobs.start('check', (progress) => checkAll(runtime, base, progress));
  },
};

export const findings: { [Kind in keyof FindingsByKind]: Controller<Page<FindingsByKind[Kind]>> } =
  {
    import: ({ strapi }, ctx) => pageOfFindings(strapi, 'import', readOffset(ctx.query).offset),
    async check({ strapi }, ctx) {
      const page = await pageOfFindings(strapi, 'check', readOffset(ctx.query).offset);
      return { ...page, items: await accessTo(strapi, ctx).keep('read', page.items) };
    },
    async sync({ strapi }, ctx) {
      const page = await pageOfFindings(strapi, 'sync', readOffset(ctx.query).offset);
      const types = [...groupBy(page.items, ({ uid }) => uid)].filter(
        ([uid]) => uid in strapi.contentTypes
      );
      const readable = await Promise.all(
        types.map(([uid, items]) => accessTo(strapi, ctx, uid).keep('read', items))
      );
      return { ...page, items: readable.flat() };
    },
  };
