import { LINE_KINDS, shorten, spell } from '../../shared';
import type { Change, Field, LineKind, ReportLine, Unchecked } from '../../shared';
import { currentOf } from '../apply';
import { isEmpty } from '../decision';
import { isRefusal, type Candidate } from '../types';
import type { Outcome } from './batch';
import type { Aside } from './rows';

/** A line of the report. That of a deleted video holds what brings it back. */
export interface Line extends ReportLine {
  deleted?: Candidate & { documentId: string };

  isWaiting?: true;
}

const LONGEST_VALUE = 300;

const textOf = (field: Field, value: unknown): string =>
  shorten(spell(field, value), LONGEST_VALUE);

const changesIn = (values: Unchecked = {}, before: Unchecked = {}, isKept?: true): Change[] =>
  (Object.keys(values) as Field[]).map((field) => ({
    field,
    from: textOf(field, before[field]),
    to: textOf(field, values[field]),
    isKept,
  }));

const titleOf = (title: unknown): string | null => (title ? textOf('title', title) : null);

/** Undefined where there is nothing to say. */
export function lineOf(
  { candidate, versions, decision, isDeleted }: Outcome,
  dryRun = false
): Line | undefined {
  const { outcome, changed, kept } = decision;
  const current = currentOf(versions);
  // What was mended in a row that is not imported matters to nobody.
  const isUnused = outcome === 'skipped' || candidate.withdrawn;
  const problems = [...(isUnused ? [] : candidate.problems), ...decision.problems];
  const applies: Record<LineKind, unknown> = {
    refused: problems.some(isRefusal),
    down: decision.unpublish,
    new: outcome === 'created',
    changed: outcome === 'updated',
    published: decision.publish,
    kept: !isEmpty(kept),
    missing: false,
    skipped: outcome === 'skipped',
    noted: !problems.every(isRefusal),
  };
  const kinds = LINE_KINDS.filter((kind) => applies[kind]);
  if (!kinds.length) return undefined;
  // Once a new video is saved, its own page shows its values.
  const isSavedNew = outcome === 'created' && !dryRun;
  return {
    kinds,
    where: candidate.where,
    title: titleOf(candidate.values.title ?? (decision.memory && current?.title)),
    locale: candidate.locale ?? '',
    documentId: current || isSavedNew ? candidate.documentId : undefined,
    changes: isSavedNew ? [] : [...changesIn(changed, current), ...changesIn(kept, current, true)],
    problems: problems.map(({ field, message, severity }) => ({ field, message, severity })),
    isWaiting: decision.isWaiting,
    deleted: isDeleted && !dryRun && !candidate.withdrawn ? candidate : undefined,
  };
}

export function lineOfAside(
  { problem: { where, ...problem }, outcome, title, locale }: Aside,
  runsLocale: string
): Line {
  const kinds: LineKind[] = isRefusal(problem) ? ['refused'] : ['noted'];
  if (outcome === 'skipped') kinds.push('skipped');
  return {
    kinds,
    where,
    title: titleOf(title),
    locale: locale ?? runsLocale,
    changes: [],
    problems: [problem],
  };
}
