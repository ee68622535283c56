import { errors } from '@strapi/utils';

import { documentIdsWhere } from '../../catalogue/table';
import { oneAtATime } from '../../jobs/state';
import type { App } from '../../settings';
import { importRows } from '../lists/batch';
import { Matches } from '../lists/identify';
import { lineOf } from '../lists/lines';
import type { ImportingUser } from '../lists/request';
import { fieldGuardOf } from '../lists/read';
import { seek } from '../lists/rows';
import { tally } from './record';
import { findLine, findRuns, replaceLine, rewriteRun } from './store';

/** Imports the row of a deleted video after all, as its run would have. */
export function restoreLine(
  app: App,
  ids: { run: number; line: number },
  userFor: (publish: boolean) => ImportingUser
): Promise<void> {
  const { strapi, settings } = app;
  return oneAtATime(strapi, async () => {
    const [run] = await findRuns(strapi, { id: ids.run });
    const line = await findLine(strapi, ids.run, ids.line);
    if (!line?.deleted || run.state === 'running') {
      throw new errors.ApplicationError('This line has no video to bring back.');
    }
    const video = { documentId: line.deleted.documentId, locale: line.locale };
    if ((await documentIdsWhere(strapi, video)).length) {
      throw new errors.ApplicationError('This video is back already.');
    }
    // A later version of the row may have an embargo, so an older one comes back as a draft.
    const isOutdated = (await findRuns(strapi, {})).some(
      ({ id, terms, dryRun, counts }) =>
        id > run.id && terms.list === run.terms.list && !dryRun && counts.found
    );
    const publish = run.terms.publish && !isOutdated;
    const user = userFor(publish);
    const refusal = user.refusalIn(line.locale);
    if (refusal) throw new errors.PolicyError(refusal);

    const row = {
      candidate: line.deleted,
      sought: seek(line.deleted, 0, line.locale, settings.bases),
    };
    fieldGuardOf(user)(row);
    const matches = new Matches();
    matches.claim(row.sought, [video]);
    const terms = {
      ...run.terms,
      publish,
      takesDown: false,
      leaving: new Set<string>(),
      restores: true,
    };
    const [outcome] = await importRows({ app, matches, user, ...terms }, [row]);
    const restored = lineOf(outcome) ?? {
      ...line,
      deleted: undefined,
      documentId: line.deleted.documentId,
    };
    tally(run, line, -1);
    tally(run, restored);
    await replaceLine(strapi, line.id, restored);
    await rewriteRun(strapi, run);
  });
}
