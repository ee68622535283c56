import { isDeepStrictEqual } from 'node:util';

import { isModified, type Values } from '../catalogue/bulk';
import type { Row } from '../catalogue/columns';
import { overridesOf } from '../catalogue/overrides';
import type { Versions } from '../catalogue/table';
import { approve, differs, everyField } from '../shared';
import type { Bases, Field, Unchecked } from '../shared';
import { brokenRules, isEmpty, type Decision } from './decision';
import type { Placed } from './types';

/**
 * A source's video is its entry's, but for what editors have overridden in each version. One that
 * breaks a rule is published all the same: no feed lists it, and every report says why.
 */
export function mirror(candidate: Placed, versions: Versions, bases: Bases): Decision {
  const { values: given, source, causes } = candidate;
  const { draft, live } = versions;
  const earlier = (live ?? draft)?.publicationDate ?? source?.publishedAt;
  const absenceCauses = causes?.length ? causes : null;
  function versionWith(overrides: Unchecked): [Values, ReturnType<typeof approve>['problems']] {
    const whole = everyField((field) => (field in overrides ? overrides : given)[field] ?? null);
    const { problems, date = whole.publicationDate } = approve(whole, bases, earlier);
    return [{ ...whole, publicationDate: date, absenceCauses }, problems];
  }
  const isBehind = (row: Row | undefined, wanted: Values): boolean =>
    !row || differs(row, wanted, bases) || !isDeepStrictEqual(row.absenceCauses, absenceCauses);

  const ofLive = live ? overridesOf(live) : (draft?.sourceMemory?.lastLive ?? {});
  const ofDraft = draft ? overridesOf(draft) : ofLive;
  const [liveValues, broken] = versionWith(ofLive);
  const [values] = isEmpty(ofLive) && isEmpty(ofDraft) ? [liveValues] : versionWith(ofDraft);
  const problems = brokenRules(candidate, broken);
  if (!isBehind(draft, values) && !isBehind(live, liveValues)) {
    return { outcome: 'unchanged', problems };
  }

  // The Content Manager tells "Modified" from "Published" by these dates.
  const isPending = isModified(versions) || differs(values, liveValues, bases);
  const own = {
    ...(isPending && { updatedAt: (live ?? draft)?.createdAt }),
    ...(draft?.sourceMemory && { sourceMemory: { overridden: Object.keys(ofLive) as Field[] } }),
  };
  return {
    outcome: live ? 'updated' : 'created',
    values,
    liveValues: { ...liveValues, ...own },
    publish: true,
    problems,
  };
}
