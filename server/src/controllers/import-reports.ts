import type { Context } from 'koa';

import {
  findRuns,
  pageOfLines,
  type Shelf,
  type StoredLine,
  type StoredRun,
} from '../ingest/reports/store';
import type { Runtime } from '../runtime';
import { FIELD_NAMES, PAGE_SIZE, toPage, withoutSecrets } from '../shared';
import type { LineKind, NoteGroup, RunReport, RunSummary, ShownLine } from '../shared';
import { allLocales, defaultLocale } from '../strapi/plugins';
import { accessTo } from './access';
import { importingUser } from './import';
import { readLines, readRun } from './input';
import type { Controller } from './videos';

/** What one user may see of one run. */
export interface View {
  run: StoredRun;
  locales: string[];
  mayRead(field: string | null): boolean;
}

/** A role that reads only its own videos sees only its own runs. Undefined when it sees nothing. */
function viewOf({ strapi }: Runtime, ctx: Context, run: StoredRun): View | undefined {
  const { can } = accessTo(strapi, ctx);
  const { user } = ctx.state;
  const createdBy = run.userId === user.id ? user : {};
  const locales = [...new Set([run.locale, ...Object.keys(run.tallies)])].filter((locale) =>
    can.read({ locale, createdBy })
  );
  const barred: (string | null)[] = FIELD_NAMES.filter((field) =>
    locales.some((locale) => !can.read({ locale, createdBy }, field))
  );
  const mayRead = (field: string | null): boolean => !barred.includes(field);
  return locales.length ? { run, locales, mayRead } : undefined;
}

export async function findView(app: Runtime, ctx: Context, id: number): Promise<View | undefined> {
  const [run] = await findRuns(app.strapi, { id });
  return run && viewOf(app, ctx, run);
}

function summaryOf(run: StoredRun): RunSummary {
  const { id, name, from, user, isScheduled, startedAt, dryRun, state, error, counts } = run;
  return { id, name, from, user, isScheduled, startedAt, dryRun, state, error, counts };
}

export function shown({ mayRead }: View, line: StoredLine): ShownLine {
  const { id, kinds, where, locale, documentId } = line;
  return {
    id,
    kinds,
    where,
    locale,
    documentId,
    title: mayRead('title') ? line.title : null,
    changes: line.changes.filter(({ field }) => mayRead(field)),
    problems: line.problems.filter(({ field }) => mayRead(field)),
    canRestore: Boolean(line.deleted),
  };
}

export const importOverview: Controller<'GET /imports'> = async (app, ctx) => {
  const { strapi, settings } = app;
  const runsOn = async (shelf: Shelf): Promise<RunSummary[]> =>
    (await findRuns(strapi, { shelf })).filter((run) => viewOf(app, ctx, run)).map(summaryOf);
  const [drafter, publisher] = [false, true].map((publishes) => importingUser(app, ctx, publishes));
  const { can } = accessTo(strapi, ctx);
  const schedules = [];
  for (const [name, { url, everyMinutes, locale }] of Object.entries(settings.imports)) {
    if (!can.read({ locale: locale ?? (await defaultLocale(strapi)), createdBy: {} })) continue;
    schedules.push({
      name,
      url: withoutSecrets(url),
      everyMinutes,
      runs: await runsOn(`schedule ${name}`),
    });
  }
  return {
    locales: (await allLocales(strapi))
      .filter(({ code }) => !drafter.refusalIn(code))
      .map((locale) => ({ ...locale, mayPublish: !publisher.refusalIn(locale.code) })),
    schedules,
    runs: [...(await runsOn('admin')), ...(await runsOn('code'))].sort((a, b) => b.id - a.id),
  };
};

export const importReport: Controller<'GET /imports/report'> = async (app, ctx) => {
  const view = await findView(app, ctx, readRun(ctx).run);
  if (!view) return null;
  const kinds: RunReport['kinds'] = {};
  const notes: Record<string, NoteGroup> = {};
  for (const tally of view.locales.flatMap((locale) => view.run.tallies[locale] ?? [])) {
    for (const kind of Object.keys(tally.kinds) as LineKind[]) {
      kinds[kind] = (kinds[kind] ?? 0) + (tally.kinds[kind] ?? 0);
    }
    for (const [key, group] of Object.entries(tally.notes)) {
      if (view.mayRead(group.field)) (notes[key] ??= { ...group, count: 0 }).count += group.count;
    }
  }
  const groups = Object.values(notes).filter(({ count }) => count > 0);
  return { ...summaryOf(view.run), kinds, notes: groups.sort((a, b) => b.count - a.count) };
};

export const importLines: Controller<'GET /imports/lines'> = async (app, ctx) => {
  const { run, kind, offset } = readLines(ctx);
  const view = await findView(app, ctx, run);
  if (!view) return toPage([]);
  const filter = { run, kind, locales: view.locales };
  const lines = await pageOfLines(app.strapi, filter, { offset, limit: PAGE_SIZE + 1 });
  return toPage(lines.map((line) => shown(view, line)));
};
